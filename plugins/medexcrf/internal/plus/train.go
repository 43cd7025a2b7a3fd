package plus

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/assertion"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/examples"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/terms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochsOption   = sdk.Epochs(10)
	patienceOption = sdk.IntOption("patience", 4, "stop after this many epochs without a better dev F1; 0 never stops early").AtLeast(0)
	examplesOption = sdk.BoolOption("primer", true, "a new model also learns from the built-in example sentences in the style of notes")

	// Options lists what training takes.
	Options = []sdk.Option{sdk.Seed.Option, epochsOption.Option, patienceOption.Option, examplesOption.Option}
)

// A trainer is a model on its way, with the examples that its two parts learn from.
type trainer struct {
	*Model
	job        sdk.Job
	run        *train.Run
	finding    *mention.Trainer
	asserting  *assertion.Trainer
	sentences  []mention.Example
	crossCount int
}

// Train fills file with a new model, or with from adapted if that is not nil.
func Train(ctx context.Context, job sdk.Job, corpus []finding.Labelled, dev finding.Scorer, from, file *modelfile.File) (err error) {
	t := &trainer{job: job}
	if t.run, err = train.NewRun(job); err != nil {
		return err
	}
	docs, err := examples.Documents()
	if err != nil {
		return err
	}
	if builtin := finding.ReadCorpus(docs, func(string, int) {}); from != nil {
		err = t.prepareToAdapt(from, corpus, builtin)
	} else if examplesOption.Get(job.Options) {
		err = t.prepare(ctx, slices.Concat(corpus, builtin))
	} else {
		err = t.prepare(ctx, corpus)
	}
	if err != nil {
		return err
	}
	job.Unusable("findings that do not lie within one sentence", t.crossCount)
	if len(t.sentences) == 0 {
		return finding.ErrNoText
	}
	if err := t.fit(ctx, dev); err != nil {
		return err
	}
	return t.save(file)
}

// isReport tells the two ways of labelling apart. The corpus of reports marks only the notable
// findings and does not say whose they are, where a labelled note has every finding and its subject.
func isReport(doc finding.Labelled) bool {
	return len(doc.Findings) > 0 && !slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool { return f.Subject != "" })
}

// prepare starts a new model, and gathers the examples of a corpus.
func (t *trainer) prepare(ctx context.Context, corpus []finding.Labelled) (err error) {
	t.asserting = assertion.NewTrainer(nil)
	t.Model = &Model{classifier: t.asserting.Model}
	if t.Terms, err = builtinTerms(); err != nil {
		return err
	}
	if t.grammar, err = cue.Open(""); err != nil {
		return err
	}
	if err := t.setDates(nil); err != nil {
		return err
	}
	var sentences []style.Example
	for i, doc := range corpus {
		s := new(scratch)
		t.setText(s, doc.Text, nil)
		for _, sentence := range s.Sentences {
			sentences = append(sentences, style.Example{Runes: s.Runes[sentence.Start:sentence.End], Report: isReport(doc), Document: i})
		}
	}
	var styleWithout func(document int) *style.Model
	if t.style, styleWithout, err = style.Train(ctx, t.run, sentences); err != nil {
		return err
	}
	for i, doc := range corpus {
		t.add(doc, styleWithout(i))
	}
	t.finding = mention.NewTrainer(t.Terms, t.sentences)
	return ctx.Err()
}

// add gathers the examples of a document. The finder learns each sentence in the
// style of its corpus, and the classifiers in the style that it would get as new text.
func (t *trainer) add(doc finding.Labelled, styles *style.Model) {
	s, report := new(scratch), isReport(doc)
	t.setText(s, doc.Text, styles)
	var labelled []labelledMention
	for _, f := range doc.Findings {
		labelled = append(labelled, labelledMention{s.mentionAt(f.Range), f, assertion.Yes})
	}
	sentences, crossing := s.examples(labelled)
	t.crossCount += crossing
	for i, e := range sentences {
		if e.Style = style.Note; report {
			e.Style, e.Repeats = style.Report, reportRepeats
		} else {
			labelled = append(labelled, t.unmarkedNames(e, s.Sentences[i].Start)...)
		}
		t.sentences = append(t.sentences, e)
	}
	t.addAssertions(s, labelled)
}

// reportRepeats keeps the few reports from being drowned by the many notes.
const reportRepeats = 1

// A labelledMention is a finding, or else a name that is none where it stands.
type labelledMention struct {
	cue.Mention
	labels finding.Finding
	// isFinding is a label of assertion.IsFinding.
	isFinding string
}

// examples returns the sentences of s, each with its mentions, which are in order. It also counts those that no sentence holds.
func (s *scratch) examples(mentions []labelledMention) (sentences []mention.Example, crossing int) {
	crossing = len(mentions)
	for _, at := range s.Sentences {
		e := mention.Example{Sentence: s.sentence(at)}
		for ; len(mentions) > 0 && mentions[0].Start < at.End; mentions = mentions[1:] {
			if m := mentions[0]; at.Start <= m.Start && m.Start < m.End && m.End <= at.End {
				e.Mentions = append(e.Mentions, mention.Span{Start: m.Start - at.Start, End: m.End - at.Start})
			}
		}
		sentences, crossing = append(sentences, e), crossing-len(e.Mentions)
	}
	return sentences, crossing
}

// unmarkedNames returns the listed names in a sentence, which starts at an offset, that are no part of a finding.
func (t *trainer) unmarkedNames(e mention.Example, offset int) (names []labelledMention) {
	for _, w := range t.Terms.Cut(nil, e.Runes, e.Types) {
		span := mention.Span{Start: int(w.Start), End: int(w.End)}
		if (w.Class.IsName() || w.Class == terms.Ambiguous) && !slices.ContainsFunc(e.Mentions, span.Overlaps) {
			names = append(names, labelledMention{Mention: cue.Mention{Start: offset + span.Start, End: offset + span.End}, isFinding: assertion.No})
		}
	}
	return names
}

// addAssertions gathers the classifiers' examples from the mentions of the text in s.
func (t *trainer) addAssertions(s *scratch, mentions []labelledMention) {
	slices.SortStableFunc(mentions, func(a, b labelledMention) int { return a.Start - b.Start })
	s.Mentions = s.Mentions[:0]
	for _, m := range mentions {
		s.Mentions = append(s.Mentions, cue.Mention{Start: m.Start, End: m.End})
	}
	s.Read(t.grammar, t.triggers)
	for i, m := range mentions {
		for a, label := range [assertion.Attributes]string{m.isFinding, m.labels.Certainty, m.labels.Subject, m.labels.Time} {
			t.asserting.Add(assertion.Attribute(a), &s.Text, i, label)
		}
	}
}

// fit trains the finder and then each classifier.
func (t *trainer) fit(ctx context.Context, dev finding.Scorer) error {
	epochs, patience := epochsOption.Get(t.job.Options), patienceOption.Get(t.job.Options)
	stage := train.Stage[float32]{
		Name: "mentions", Epochs: epochs, Patience: patience,
		Weights: [][]float32{t.finding.Weights}, State: [][]float32{t.finding.Squares}, Epoch: t.finding.Epoch,
	}
	if score := dev(t.Model, finding.Layer); score != nil {
		stage.Dev = func(ctx context.Context) (float64, error) {
			t.finder = t.finding.Model()
			return score(ctx)
		}
	}
	if _, err := train.Fit(ctx, t.run, stage); err != nil {
		return err
	}
	t.finder = t.finding.Model()
	for a := range assertion.Attributes {
		var score func(context.Context) (float64, error)
		if a == assertion.Certainty {
			score = dev(t.Model, "findings with certainty")
		}
		if err := t.asserting.Fit(ctx, t.run, a, epochs, patience, score); err != nil {
			return err
		}
	}
	return nil
}

package medexcrf

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/certainty"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/primer"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	plusEpochs     = sdk.Epochs(10)
	patienceOption = sdk.IntOption("patience", 4, "stop after this many epochs without a better dev F1; 0 never stops early").AtLeast(0)
	primerOption   = sdk.BoolOption("primer", true, "a new model also learns from the built-in sentences in the style of notes")
)

// lessons is a corpus as the two parts of char-plus learn from it.
type lessons struct {
	sentences []mention.Lesson
	examples  []certainty.Example
	// crossing counts the findings that do not lie within one sentence.
	crossing int
}

func newLessons(corpus []labelled, grammar *cue.Grammar, isPrimer bool) (l lessons) {
	for _, doc := range corpus {
		n := new(text.Normalized)
		n.Set(doc.Text)
		mentions := make([]cue.Mention, len(doc.ranges))
		for i, r := range doc.ranges {
			mentions[i] = mentionAt(n, r)
		}
		note := !grammar.IsReport(n)
		grammar.Read(n, mentions)
		for i, gold := range doc.certainties {
			if gold != cue.None {
				l.examples = append(l.examples, certainty.NewExample(n.Runes, &mentions[i], note, gold))
			}
		}
		l.crossing += len(mentions)
		for start, end := range cue.Sentences(n) {
			s := mention.Lesson{Sentence: sentenceOf(n, start, end, note), Primer: isPrimer}
			for ; len(mentions) > 0 && mentions[0].Start < end; mentions = mentions[1:] {
				if m := mentions[0]; start <= m.Start && m.Start < m.End && m.End <= end {
					s.Mentions = append(s.Mentions, mention.Span{Start: m.Start - start, End: m.End - start})
				}
			}
			l.sentences, l.crossing = append(l.sentences, s), l.crossing-len(s.Mentions)
		}
	}
	return l
}

func ignore(string, int) {}

// trainPlus fills file with a new model, or with from adapted.
func trainPlus(ctx context.Context, job sdk.Job, corpus []labelled, from, file *modelfile.File) error {
	grammar, err := builtinGrammar()
	if err != nil {
		return err
	}
	own := newLessons(corpus, grammar, false)
	job.Unusable("findings that do not lie within one sentence", own.crossing)
	if len(own.sentences) == 0 {
		return errNoText
	}
	primerDocs, err := primer.Documents()
	if err != nil {
		return err
	}
	builtin := newLessons(readCorpus(primerDocs, ignore), grammar, true)
	model := &plus{grammar: grammar, judger: certainty.New()}
	var finder *mention.Trainer
	var judger *certainty.Trainer
	if from != nil {
		old, err := openPlus(from, "", nil)
		if err != nil {
			return err
		}
		if model.lexicon, err = old.lexicon.With(corrections(old, own.sentences)); err != nil {
			return err
		}
		finder = mention.NewAdapter(old.finder, model.lexicon, own.sentences, builtin.sentences)
		judger = certainty.NewTrainer(old.judger, own.examples)
	} else {
		entries, err := lexicon.Entries()
		if err != nil {
			return err
		}
		if model.lexicon, err = lexicon.New(entries); err != nil {
			return err
		}
		if !primerOption.Get(job.Options) {
			builtin = lessons{}
		}
		finder = mention.NewTrainer(model.lexicon, slices.Concat(own.sentences, builtin.sentences))
		judger = certainty.NewTrainer(nil, slices.Concat(own.examples, builtin.examples))
	}
	if err := model.fit(ctx, job, finder, judger); err != nil {
		return err
	}
	return model.save(file)
}

// fit trains p's finder and then its judger.
func (p *plus) fit(ctx context.Context, job sdk.Job, finder *mention.Trainer, judger *certainty.Trainer) error {
	run, err := train.NewRun(job)
	if err != nil {
		return err
	}
	a := &annotator{reader: p}
	a.declare()
	stage := train.Stage[float32]{
		Name: "mentions", Epochs: plusEpochs.Get(job.Options), Patience: patienceOption.Get(job.Options),
		Weights: [][]float32{finder.Weights}, State: [][]float32{finder.Squares}, Epoch: finder.Epoch,
	}
	if dev := score.Dev(a, job.Dev, "findings"); dev != nil {
		stage.Dev = func(ctx context.Context) (float64, error) {
			p.finder = finder.Model()
			return dev(ctx)
		}
	}
	if _, err := train.Fit(ctx, run, stage); err != nil {
		return err
	}
	p.finder, p.judger = finder.Model(), judger.Model
	stage.Name, stage.Epoch, stage.Dev = "certainty", judger.Epoch, score.Dev(a, job.Dev, "findings with certainty")
	stage.Weights, stage.State = [][]float32{judger.Weights}, [][]float32{judger.Squares}
	_, err = train.Fit(ctx, run, stage)
	return err
}

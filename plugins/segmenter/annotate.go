package segmenter

import (
	"context"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

var sentencesSpec = sdk.LayerSpec{Name: "sentences"}

type annotator struct {
	record sdk.Record
	tokens sdk.LayerSpec
	cutter cutter
	// The rest may be nil.
	lexicon *lexicon.Lexicon
	tagger  *tagger.Tagger
}

func (a *annotator) setTagger(t *tagger.Tagger) {
	a.tagger = t
	for _, name := range t.Attributes {
		a.tokens.Attributes = append(a.tokens.Attributes, sdk.Attribute{Name: name, Type: sdk.String})
	}
}

func (a *annotator) Record() sdk.Record { return a.record }

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) {
	return nil, []sdk.LayerSpec{sentencesSpec, a.tokens}
}

// A worker holds the memory that one document after another reuses.
type worker struct {
	sentences []sdk.Range
	// tokens and results are the document's, and the rest one sentence's.
	tokens  []sdk.Range
	results []tagger.Result
	text    text.Normalized
	cuts    []bool
	words   []tagger.Word
	tagging tagger.Worker
}

var workers = sync.Pool{New: func() any { return new(worker) }}

func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	w := workers.Get().(*worker)
	defer workers.Put(w)
	for _, doc := range docs {
		w.sentences = text.AppendSentences(w.sentences[:0], doc.Text)
		w.tokens, w.results = w.tokens[:0], w.results[:0]
		for _, sentence := range w.sentences {
			if err := ctx.Err(); err != nil {
				return err
			}
			a.analyze(w, doc.Text[sentence.Start:sentence.End], sentence.Start)
		}
		doc.NewLayer(sentencesSpec).Extend(w.sentences)
		tokens := doc.NewLayer(a.tokens)
		tokens.Extend(w.tokens)
		a.fill(tokens, w.results)
	}
	return ctx.Err()
}

// analyze adds the tokens of a sentence that starts at the given byte of its document.
func (a *annotator) analyze(w *worker, sentence string, origin int) {
	w.text.Set(sentence)
	w.cut(a.cutter, &w.text)
	w.words = appendWords(w.words[:0], &w.text, w.cuts)
	first := len(w.tokens)
	for _, word := range w.words {
		w.tokens = append(w.tokens, sdk.Range{Start: origin + int(w.text.Starts[word.Start]), End: origin + int(w.text.Ends[word.End-1])})
	}
	if a.tagger != nil {
		w.results = a.tagger.Tag(&w.tagging, w.results, sentence, &w.text, w.words)
	}
	if len(w.text.Invisible) > 0 {
		a.addInvisible(w, first, sentence, origin)
	}
}

// cut sets w.cuts, which has an element before each character and one after the last.
func (w *worker) cut(c cutter, t *text.Normalized) {
	n := t.Len()
	w.cuts = slices.Grow(w.cuts[:0], n+1)[:n+1]
	clear(w.cuts)
	if n > 0 {
		c.Cut(t, w.cuts)
	}
	for i, kind := range t.Types {
		if kind == text.Space {
			w.cuts[i], w.cuts[i+1] = true, true
		}
	}
	for i := 1; !t.Plain && i < n; i++ {
		w.cuts[i] = w.cuts[i] && t.CanCut(i)
	}
	w.cuts[0], w.cuts[n] = true, true
}

// appendWords appends the stretches between cuts, but for spaces.
func appendWords(words []tagger.Word, t *text.Normalized, cuts []bool) []tagger.Word {
	start := 0
	for end := 1; end < len(cuts); end++ {
		if cuts[end] {
			if t.Types[start] != text.Space {
				words = append(words, tagger.Word{Start: start, End: end})
			}
			start = end
		}
	}
	return words
}

// addInvisible makes a token of each run of invisible characters that lies within none of the
// sentence's tokens, which start at first. The words around it are then as they would be without it.
func (a *annotator) addInvisible(w *worker, first int, sentence string, origin int) {
	words := slices.Clone(w.tokens[first:])
	var results []tagger.Result
	var symbol []string
	if w.tokens = w.tokens[:first]; a.tagger != nil {
		results, w.results = slices.Clone(w.results[first:]), w.results[:first]
		symbol = a.tagger.SymbolTag()
	}
	taken := 0
	takeUpTo := func(offset int) {
		for ; taken < len(words) && words[taken].Start < offset; taken++ {
			if w.tokens = append(w.tokens, words[taken]); a.tagger != nil {
				w.results = append(w.results, results[taken])
			}
		}
	}
	for _, r := range w.text.Invisible {
		if takeUpTo(origin + r.Start); taken > 0 && words[taken-1].End > origin+r.Start {
			continue
		}
		if w.tokens = append(w.tokens, sdk.Range{Start: origin + r.Start, End: origin + r.End}); a.tagger != nil {
			w.results = append(w.results, tagger.Result{Tag: symbol, Lemma: sentence[r.Start:r.End], Reading: sentence[r.Start:r.End]})
		}
	}
	takeUpTo(origin + len(sentence))
}

// fill copies the results into the layer's columns.
func (a *annotator) fill(tokens *sdk.Layer, results []tagger.Result) {
	for _, attribute := range a.tokens.Attributes {
		column := tokens.Strings(attribute.Name)
		switch attribute.Name {
		case "lemma":
			for i := range column {
				column[i] = results[i].Lemma
			}
		case "reading":
			for i := range column {
				column[i] = results[i].Reading
			}
		default:
			at := slices.Index(a.tagger.Lexicon.Columns, attribute.Name)
			for i := range column {
				column[i] = results[i].Tag[at]
			}
		}
	}
}

package engine

import (
	"context"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/casual"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/patterns"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/spell"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/userdict"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

var sentencesSpec = sdk.LayerSpec{Name: "sentences", Schema: layers.Sentences}

type annotator struct {
	record sdk.Record
	tokens sdk.LayerSpec
	// hasRules says that addresses are kept whole and drawn-out vowels undone, and marksKana that sentences in kana are marked.
	hasRules, marksKana bool
	// One of these finds the words. Patterns give their analyses too, and a cutter leaves those to the tagger.
	cutter   cutter
	patterns *patterns.Model
	// The rest may be nil. Without a speller, words get no attributes.
	lexicon *lexicon.Lexicon
	tagger  *tagger.Tagger
	speller *spell.Speller
	user    *userdict.Dictionary
}

// newAnnotator returns the annotator of a model file, still without the file's parts.
func newAnnotator(standard string, file *modelfile.File) *annotator {
	return &annotator{
		record: file.Record, tokens: sdk.LayerSpec{Name: "tokens", Standard: standard, Schema: layers.Tokens},
		hasRules: file.Version >= 2, marksKana: file.Has(kanaArray),
	}
}

func (a *annotator) setSpeller(s *spell.Speller) { a.speller, a.tokens.Attributes = s, s.Attributes }

func (a *annotator) Record() sdk.Record { return a.record }

func (a *annotator) Layers() (needs, makes []sdk.LayerSpec) {
	return nil, []sdk.LayerSpec{sentencesSpec, a.tokens}
}

// A window is a sentence, or a part of a very long one.
type window struct {
	text string
	// document is its place in the batch, and origin is where it starts there.
	document, origin int
	// firstToken, tokenCount and wordCount are set once it is cut. Invisible tokens are no words.
	firstToken, tokenCount, wordCount int
}

// A worker holds the memory that one batch after another reuses.
type worker struct {
	windows []window
	// texts holds the normal forms of one group of windows.
	texts []text.Normalized
	signs []casual.Signs
	// tokens holds those of the whole batch. The documents keep it.
	tokens []sdk.Range
	cutting
	tagging
}

var workers = sync.Pool{New: func() any { return new(worker) }}

func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	w := workers.Get().(*worker)
	size := a.split(w, docs)
	// Japanese has a word to about five bytes.
	w.tokens = make([]sdk.Range, 0, size/4)
	var table *sdk.Table
	if a.speller == nil {
		a.analyze(ctx, w)
	} else {
		w.rows = make([]uint32, 0, size/4)
		w.table.Start(a.speller, size/5)
		a.analyze(ctx, w)
		table = w.table.Finish()
	}
	if ctx.Err() == nil {
		a.setTokens(w, docs, table)
	}
	clear(w.windows)
	w.tokens, w.rows = nil, nil
	workers.Put(w)
	return ctx.Err()
}

// analyze finds the tokens of the worker's windows and, with a speller, their rows.
func (a *annotator) analyze(ctx context.Context, w *worker) {
	for rest := w.windows; len(rest) > 0 && ctx.Err() == nil; {
		group := a.nextGroup(w, rest)
		if a.cut(w, group); a.speller != nil {
			a.tag(w, group)
		}
		rest = rest[len(group):]
	}
}

// setTokens gives the documents their tokens, whose attributes are rows of the table, if there is one.
func (a *annotator) setTokens(w *worker, docs []*sdk.Document, table *sdk.Table) {
	counts := make([]int, len(docs))
	for i := range w.windows {
		counts[w.windows[i].document] += w.windows[i].tokenCount
	}
	spec, rows := a.tokens, w.rows
	spec.Attributes = nil
	tokens := sdk.NewLayers(spec, w.tokens, counts)
	for i := 0; table != nil && i < len(tokens); i++ {
		tokens[i].SetTable(table, rows[:counts[i]:counts[i]])
		rows = rows[counts[i]:]
	}
	setLayers(docs, tokens)
}

// split gives the documents their sentences, sets the windows, and returns their size in bytes.
func (a *annotator) split(w *worker, docs []*sdk.Document) (size int) {
	w.windows = w.windows[:0]
	sentences, counts := make([]sdk.Range, 0, 2*len(docs)), make([]int, len(docs))
	for i, doc := range docs {
		first := len(sentences)
		sentences = text.AppendSentences(sentences, doc.Text)
		if a.user != nil {
			sentences = append(sentences[:first], a.user.Join(sentences[first:], doc.Text)...)
		}
		counts[i], size = len(sentences)-first, size+len(doc.Text)
		for _, s := range sentences[first:] {
			for s.Start < s.End {
				part := firstWindow(doc.Text[s.Start:s.End])
				w.windows = append(w.windows, window{text: part, document: i, origin: s.Start})
				s.Start += len(part)
			}
		}
	}
	setLayers(docs, sdk.NewLayers(sentencesSpec, sentences, counts))
	return size
}

func setLayers(docs []*sdk.Document, made []sdk.Layer) {
	for i, doc := range docs {
		doc.SetLayer(&made[i])
	}
}

// windowBytes bounds the text that a model sees at once, and so its memory.
const windowBytes = 32 << 10

// firstWindow returns a sentence or, of a longer one than a window, a first part that is likely to end with a word.
func firstWindow(sentence string) string {
	if len(sentence) <= windowBytes {
		return sentence
	}
	end := windowBytes
	for !utf8.RuneStart(sentence[end]) {
		end--
	}
	var t text.Normalized
	t.Set(sentence[:end])
	for _, suits := range []func(i int) bool{
		func(i int) bool { return t.Runes[i-1] == '、' || t.Runes[i-1] == ' ' },
		func(i int) bool { return t.Types[i-1] == text.Hiragana && t.Types[i] != text.Hiragana },
		func(int) bool { return true },
	} {
		for i := t.Len() - 2; i > t.Len()/2; i-- {
			if suits(i) && t.CanCut(i) {
				return sentence[:t.Starts[i]]
			}
		}
	}
	return sentence // one vast grapheme cluster
}

// groupBytes is enough text for the look-ups of its sentences to overlap, and little enough to stay in the cache.
// Patterns take a word of each sentence at a time, so they need more sentences.
const groupBytes, patternGroupBytes = 4 << 10, 16 << 10

// nextGroup returns the first few windows, with their normal forms in w.texts.
func (a *annotator) nextGroup(w *worker, windows []window) []window {
	n, most := 0, groupBytes
	if a.patterns != nil {
		most = patternGroupBytes
	}
	for size := 0; n < len(windows) && size < most && n < most/32; n++ {
		if n == len(w.texts) {
			w.texts, w.signs = append(w.texts, text.Normalized{}), append(w.signs, 0)
		}
		w.signs[n] = a.normalize(&w.texts[n], windows[n].text)
		size += len(windows[n].text)
	}
	return windows[:n]
}

// normalize sets t to a window as the model is to read it.
func (a *annotator) normalize(t *text.Normalized, window string) (signs casual.Signs) {
	if t.Set(window); a.hasRules {
		signs = casual.Scan(t)
	}
	if signs&casual.Lengthening != 0 && a.lexicon != nil {
		casual.Shorten(t, a.lexicon, func(chars []rune, at int) bool { return a.user != nil && a.user.Covers(chars, at) })
	}
	if a.marksKana {
		casual.MarkKana(t)
	}
	return signs
}

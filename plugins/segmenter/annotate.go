package segmenter

import (
	"context"
	"iter"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/userdict"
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
	user    *userdict.Dictionary
}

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
	// tokens holds those of the whole batch. The documents keep it.
	tokens []sdk.Range
	cutting
	tagging
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// Annotate cuts the whole batch before it tags any of it, as the processor's cache holds only one model at a time.
func (a *annotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	w := workers.Get().(*worker)
	defer func() {
		clear(w.windows)
		w.tokens = nil
		workers.Put(w)
	}()
	size := a.split(w, docs)
	// Japanese has a word to about five bytes.
	w.tokens, w.words = make([]sdk.Range, 0, size/4), w.words[:0]
	for group := range w.groups(ctx) {
		a.cut(w, group)
	}
	counts := make([]int, len(docs))
	for i := range w.windows {
		counts[w.windows[i].document] += w.windows[i].tokenCount
	}
	setLayers(docs, sdk.NewLayers(sdk.LayerSpec{Name: a.tokens.Name, Standard: a.tokens.Standard}, w.tokens, counts))
	if a.tagger != nil {
		a.tagBatch(ctx, w, docs)
	}
	return ctx.Err()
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

func setLayers(docs []*sdk.Document, layers []sdk.Layer) {
	for i, doc := range docs {
		doc.SetLayer(&layers[i])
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
const groupBytes = 4 << 10

// groups yields the windows a few at a time, with their normal forms in w.texts, until ctx is done.
func (w *worker) groups(ctx context.Context) iter.Seq[[]window] {
	return func(yield func([]window) bool) {
		for rest := w.windows; len(rest) > 0 && ctx.Err() == nil; {
			n := 0
			for size := 0; n < len(rest) && size < groupBytes && n < groupBytes/32; n++ {
				if n == len(w.texts) {
					w.texts = append(w.texts, text.Normalized{})
				}
				w.texts[n].Set(rest[n].text)
				size += len(rest[n].text)
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

package segmenter

import (
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// tagging is a worker's memory for tagging.
type tagging struct {
	tagger    tagger.Worker
	sentences []tagger.Sentence
	inputs    []tagger.Word
	rows      tagger.Rows
	// chosen holds the row of each word of a group.
	chosen []uint32
}

func (a *annotator) setTagger(t *tagger.Tagger) {
	a.tagger = t
	for _, name := range t.Attributes {
		a.tokens.Attributes = append(a.tokens.Attributes, sdk.Attribute{Name: name, Type: sdk.String})
	}
}

// tagBatch gives the tokens of the worker's documents their attributes, as rows of one table.
func (a *annotator) tagBatch(ctx context.Context, w *worker, docs []*sdk.Document) {
	defer w.rows.Reset()
	rows, words := make([]uint32, 0, len(w.tokens)), w.words
	for group := range w.groups(ctx) {
		rows, words = a.tag(w, group, rows, words)
	}
	if ctx.Err() != nil {
		return
	}
	table := a.tabulate(w.rows.Results)
	for _, doc := range docs {
		tokens := doc.Layer(a.tokens.Name)
		tokens.SetTable(table, rows[:tokens.Len():tokens.Len()])
		rows = rows[tokens.Len():]
	}
}

// tag appends the row of each token of a group of windows, whose words are the first of those given, and returns the other words.
func (a *annotator) tag(w *worker, group []window, rows []uint32, words []word) ([]uint32, []word) {
	w.sentences, w.inputs = w.sentences[:0], w.inputs[:0]
	for i := range group {
		t, first := &w.texts[i], len(w.inputs)
		for _, word := range words[first:][:group[i].wordCount] {
			listed := a.user != nil && a.user.Find(t.Runes[word.start:word.end]) != nil
			w.inputs = append(w.inputs, tagger.Word{Start: int(word.start), End: int(word.end), Listed: listed})
		}
		w.sentences = append(w.sentences, tagger.Sentence{Original: group[i].text, Text: t, Words: w.inputs[first:]})
	}
	w.chosen = a.tagger.Tag(&w.tagger, w.chosen[:0], &w.rows, w.sentences)
	chosen := w.chosen
	for i, s := range w.sentences {
		n := len(s.Words)
		if a.user != nil {
			a.applyEntries(s, &w.rows, chosen)
		}
		if group[i].tokenCount == n {
			rows = append(rows, chosen[:n]...)
		} else {
			rows = a.appendWithInvisible(rows, w, &group[i], words[:n], chosen)
		}
		words, chosen = words[n:], chosen[n:]
	}
	return rows, words
}

// appendWithInvisible appends the rows of a window's words, and that of a symbol for each token which is no word.
func (a *annotator) appendWithInvisible(rows []uint32, w *worker, window *window, words []word, chosen []uint32) []uint32 {
	symbol := a.tagger.SymbolTag()
	for i := window.firstToken; i < window.firstToken+window.tokenCount; i++ {
		if len(words) > 0 && int(words[0].token) == i {
			rows, words, chosen = append(rows, chosen[0]), words[1:], chosen[1:]
			continue
		}
		surface := window.text[w.tokens[i].Start-window.origin : w.tokens[i].End-window.origin]
		rows = append(rows, w.rows.Add(tagger.Result{Tag: symbol, Lemma: surface, Reading: surface}))
	}
	return rows
}

func (a *annotator) tabulate(results []tagger.Result) *sdk.Table {
	width := len(a.tokens.Attributes)
	cells := make([]string, len(results)*width)
	for column, name := range a.tagger.Attributes {
		at := slices.Index(a.tagger.Lexicon.Columns, name)
		for i := range results {
			switch cell, result := &cells[i*width+column], &results[i]; {
			case at >= 0:
				*cell = result.Tag[at]
			case name == "lemma":
				*cell = result.Lemma
			default:
				*cell = result.Reading
			}
		}
	}
	return &sdk.Table{Attributes: a.tokens.Attributes, Cells: cells}
}

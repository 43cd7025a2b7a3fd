package segmenter

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// tagging is a worker's memory for tagging.
type tagging struct {
	tagger    tagger.Worker
	sentences []tagger.Sentence
	inputs    []tagger.Word
	results   []tagger.Result
}

func (a *annotator) setTagger(t *tagger.Tagger) {
	a.tagger = t
	for _, name := range t.Attributes {
		a.tokens.Attributes = append(a.tokens.Attributes, sdk.Attribute{Name: name, Type: sdk.String})
	}
}

// tag fills in the attributes of a group of windows, whose words are the first of those given, and returns the rest.
func (a *annotator) tag(w *worker, group []window, words []word) []word {
	w.sentences, w.inputs = w.sentences[:0], w.inputs[:0]
	for i := range group {
		t, first := &w.texts[i], len(w.inputs)
		for _, word := range words[first:][:group[i].wordCount] {
			listed := a.user != nil && a.user.Find(t.Runes[word.start:word.end]) != nil
			w.inputs = append(w.inputs, tagger.Word{Start: int(word.start), End: int(word.end), Listed: listed})
		}
		w.sentences = append(w.sentences, tagger.Sentence{Original: group[i].text, Text: t, Words: w.inputs[first:]})
	}
	w.results = a.tagger.Tag(&w.tagger, w.results[:0], w.sentences)
	results := w.results
	for i, s := range w.sentences {
		if a.user != nil {
			a.applyEntries(s, results)
		}
		if group[i].tokenCount > len(s.Words) {
			a.tagInvisible(&group[i])
		}
		a.fill(group[i].tokens, words[:len(s.Words)], results)
		words, results = words[len(s.Words):], results[len(s.Words):]
	}
	return words
}

// tagInvisible tags every token of a window as a symbol, which stays for those that are no words.
func (a *annotator) tagInvisible(window *window) {
	words, results := make([]word, window.tokenCount), make([]tagger.Result, window.tokenCount)
	symbol := a.tagger.SymbolTag()
	for i := range words {
		token := window.tokens.At(window.firstToken + i)
		words[i].token, results[i] = int32(token.Index()), tagger.Result{Tag: symbol, Lemma: token.Text(), Reading: token.Text()}
	}
	a.fill(window.tokens, words, results)
}

// fill copies each word's result into the layer's columns.
func (a *annotator) fill(tokens *sdk.Layer, words []word, results []tagger.Result) {
	results = results[:len(words)]
	for _, name := range a.tagger.Attributes {
		switch column := tokens.Strings(name); name {
		case "lemma":
			for i, word := range words {
				column[word.token] = results[i].Lemma
			}
		case "reading":
			for i, word := range words {
				column[word.token] = results[i].Reading
			}
		default:
			at := slices.Index(a.tagger.Lexicon.Columns, name)
			for i, word := range words {
				column[word.token] = results[i].Tag[at]
			}
		}
	}
}

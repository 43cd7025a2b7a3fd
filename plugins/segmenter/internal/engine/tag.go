package engine

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/spell"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/tagger"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/userdict"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// tagging is a worker's memory for tagging.
type tagging struct {
	tagger    tagger.Scratch
	sentences []lexicon.Sentence
	table     spell.Rows
	// rows holds the row of each token of the batch. The documents keep it.
	rows []uint32
}

// tag appends the row of each token of the group of windows that was just cut.
func (a *annotator) tag(w *worker, group []window) {
	w.sentences = w.sentences[:0]
	words, tokens := w.words, 0
	for i := range group {
		w.sentences = append(w.sentences, lexicon.Sentence{Original: group[i].text, Text: &w.texts[i], Words: words[:group[i].wordCount]})
		words, tokens = words[group[i].wordCount:], tokens+group[i].tokenCount
	}
	if a.tagger != nil {
		a.tagger.Tag(&w.tagger, w.sentences, a.allowedTags)
	} else {
		a.guessAnalyses(w.sentences)
	}
	first := len(w.rows)
	w.rows = w.table.Append(w.rows, w.sentences)
	if a.user != nil {
		a.applyEntries(w, w.rows[first:])
	}
	if len(w.rows)-first < tokens {
		w.rows = a.appendWithInvisible(w.rows[:first], w, group, slices.Clone(w.rows[first:]))
	}
	clear(w.sentences)
}

// allowedTags returns the tags that a listed word may have, or none for any. An address is a common noun.
func (a *annotator) allowedTags(word []rune) []int {
	if a.user != nil {
		if entry := a.user.Find(word); entry != nil {
			return entry.Forms
		}
	}
	if noun := a.lexicon.CommonNoun(); noun != 0 {
		return []int{noun}
	}
	return nil
}

// guessAnalyses gives an analysis to each word that has none from a pattern, or is listed.
func (a *annotator) guessAnalyses(sentences []lexicon.Sentence) {
	for _, s := range sentences {
		for i, word := range s.Words {
			if word.ID != 0 && !word.Listed {
				continue
			}
			id := word.ID
			if id == 0 {
				id = a.lexicon.Likeliest(s.Chars(i), word.Listed)
			}
			if word.Listed {
				if tags := a.allowedTags(s.Chars(i)); len(tags) > 0 && !slices.Contains(tags, a.lexicon.Analysis(id).Tag()) {
					id = lexicon.Bare(tags[0])
				}
			}
			s.Words[i].ID = id
		}
	}
}

// appendWithInvisible appends the rows of a group's words, and that of a symbol for each token which is no word.
func (a *annotator) appendWithInvisible(rows []uint32, w *worker, group []window, ofWords []uint32) []uint32 {
	symbol := a.lexicon.Tags[a.lexicon.SymbolTag()]
	for i, window := range group {
		words := w.sentences[i].Words
		for _, token := range w.tokens[window.firstToken:][:window.tokenCount] {
			if len(words) > 0 && window.origin+int(w.texts[i].Starts[words[0].Start]) == token.Start {
				rows, words, ofWords = append(rows, ofWords[0]), words[1:], ofWords[1:]
				continue
			}
			surface := window.text[token.Start-window.origin : token.End-window.origin]
			rows = append(rows, w.table.Add(spell.Result{Tag: symbol, Lemma: surface, Reading: surface, Normal: surface}))
		}
	}
	return rows
}

// applyEntries gives the group's listed words the attributes of their entries, in rows of their own.
func (a *annotator) applyEntries(w *worker, rows []uint32) {
	for _, s := range w.sentences {
		for i, word := range s.Words {
			if !word.Listed {
				continue
			}
			entry := a.user.Find(s.Chars(i))
			if entry != nil && (entry.Tag != nil || entry.Lemma != "" || entry.Reading != "" || entry.Normal != "") {
				rows[i] = w.table.Add(a.override(w.table.Result(rows[i], word), s.Source(word.Start, word.End), entry))
			}
		}
		rows = rows[len(s.Words):]
	}
}

// override returns a word's attributes with those of its entry. The model's other tags stand only if it agrees with the entry's.
func (a *annotator) override(result spell.Result, word string, entry *userdict.Entry) spell.Result {
	lemma := result.Lemma
	for i, value := range entry.Tag {
		if value != "" && value != result.Tag[i] {
			tag := slices.Clone(entry.Tag)
			if tag[0] = cmp.Or(tag[0], result.Tag[0]); tag[0] != result.Tag[0] {
				result.Lemma = word
			}
			result.Tag, lemma = tag, ""
			break
		}
	}
	result.Lemma, result.Reading = cmp.Or(entry.Lemma, result.Lemma), cmp.Or(entry.Reading, result.Reading)
	// The model's normal form is that of another word, if the entry changed the tags or the lemma.
	if result.Normal = cmp.Or(entry.Normal, result.Normal); entry.Normal == "" && result.Lemma != lemma {
		result.Normal = cmp.Or(a.lexicon.NormalOf(text.Normalize(result.Lemma), result.Tag), result.Lemma)
	}
	return result
}

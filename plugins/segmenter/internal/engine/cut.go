package engine

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/casual"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/patterns"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// cutting is a worker's memory for finding words.
type cutting struct {
	// cuts has, for each window of a group, an element before each character and one after the last.
	cuts     [][]bool
	ends     []int32
	patterns patterns.Scratch
	// words holds those of the group. matched holds a window's as patterns gave them, and addresses where each of its addresses starts.
	words, matched []lexicon.Word
	addresses      []int32
}

// clearCuts returns the cuts of the group's window i, all false.
func (c *cutting) clearCuts(i int, t *text.Normalized) []bool {
	for len(c.cuts) <= i {
		c.cuts = append(c.cuts, nil)
	}
	c.cuts[i] = slices.Grow(c.cuts[i][:0], t.Len()+1)[:t.Len()+1]
	clear(c.cuts[i])
	return c.cuts[i]
}

// findCuts sets c.cuts for each text.
func (c *cutting) findCuts(model cutter, texts []text.Normalized) {
	for i := range texts {
		c.clearCuts(i, &texts[i])
	}
	grouped, cutsGroups := model.(groupCutter)
	if cutsGroups {
		grouped.CutAll(texts, c.cuts)
	}
	for i := range texts {
		if !cutsGroups && texts[i].Len() > 0 {
			model.Cut(&texts[i], c.cuts[i])
		}
		settle(&texts[i], c.cuts[i])
	}
}

// settle cuts a text at its ends and its spaces, and nowhere within a grapheme cluster.
func settle(t *text.Normalized, cuts []bool) {
	for at := range t.Spaces() {
		cuts[at], cuts[at+1] = true, true
	}
	for at := 1; !t.Plain && at < t.Len(); at++ {
		cuts[at] = cuts[at] && t.CanCut(at)
	}
	cuts[0], cuts[t.Len()] = true, true
}

// appendWords appends the stretches between cuts, but for spaces.
func (c *cutting) appendWords(words []lexicon.Word, t *text.Normalized, cuts []bool) []lexicon.Word {
	c.ends = slices.Grow(c.ends[:0], len(cuts))[:len(cuts)]
	ends, count := c.ends, 0
	for at, isCut := range cuts {
		ends[count] = int32(at)
		count += linear.One(isCut)
	}
	words = slices.Grow(words, count)
	added, types, kept, start := words[len(words):cap(words)], t.Types, 0, int32(0)
	for _, end := range ends[1:count] {
		added[kept] = lexicon.Word{Start: start, End: end}
		kept, start = kept+linear.One(types[start] != text.Space), end
	}
	return words[:len(words)+kept]
}

// cut finds the words and the tokens of a group of windows.
func (a *annotator) cut(w *worker, group []window) {
	if w.words = w.words[:0]; a.cutter != nil {
		w.findCuts(a.cutter, w.texts[:len(group)])
	} else {
		a.patterns.Match(&w.patterns, w.texts[:len(group)])
	}
	for i := range group {
		window, t, before := &group[i], &w.texts[i], len(w.words)
		mayHaveAddress := w.signs[i]&casual.Address != 0
		switch {
		case a.cutter != nil:
			a.appendListed(w, t, w.cuts[i], mayHaveAddress)
		case t.Plain && a.user == nil && !mayHaveAddress:
			w.words = a.patterns.AppendWords(w.words, &w.patterns, i, t)
		default:
			w.matched = a.patterns.AppendWords(w.matched[:0], &w.patterns, i, t)
			a.appendMatched(w, t, mayHaveAddress)
		}
		window.firstToken, window.wordCount = len(w.tokens), len(w.words)-before
		w.tokens = appendTokens(w.tokens, t, window.origin, w.words[before:])
		window.tokenCount = len(w.tokens) - window.firstToken
	}
}

// appendListed appends the words that a model's cuts make, once each of the user's words and each address is one.
func (a *annotator) appendListed(w *worker, t *text.Normalized, cuts []bool, mayHaveAddress bool) {
	if a.user != nil {
		a.user.Apply(t, cuts, a.isOrdinary)
	}
	if w.addresses = w.addresses[:0]; mayHaveAddress {
		for start, end := range casual.Addresses(t) {
			clear(cuts[start:end])
			cuts[start], cuts[end], w.addresses = true, true, append(w.addresses, int32(start))
		}
	}
	before := len(w.words)
	if w.words = w.appendWords(w.words, t, cuts); a.speller == nil || a.user == nil && len(w.addresses) == 0 {
		return
	}
	for i := before; i < len(w.words); i++ {
		word := &w.words[i]
		_, isAddress := slices.BinarySearch(w.addresses, word.Start)
		word.Listed = isAddress || a.user != nil && a.user.Find(t.Runes[word.Start:word.End]) != nil
	}
}

// appendMatched is appendListed for the words in w.matched. Those that it leaves as they were keep their analyses.
func (a *annotator) appendMatched(w *worker, t *text.Normalized, mayHaveAddress bool) {
	cuts, before, matched := w.clearCuts(0, t), len(w.words), w.matched
	for _, word := range matched {
		cuts[word.End] = true
	}
	settle(t, cuts)
	a.appendListed(w, t, cuts, mayHaveAddress)
	for i := before; i < len(w.words); i++ {
		word := &w.words[i]
		for len(matched) > 0 && matched[0].Start < word.Start {
			matched = matched[1:]
		}
		if len(matched) > 0 && matched[0].Start == word.Start && matched[0].End == word.End {
			word.ID = matched[0].ID
		}
	}
}

func (a *annotator) isOrdinary(word []rune) bool {
	return a.lexicon != nil && a.lexicon.IsOrdinary(word)
}

// appendTokens appends a token for each word, and one for each run of invisible characters that lies
// within no word. The words around such a run are then just what they would be without it.
func appendTokens(tokens []sdk.Range, t *text.Normalized, origin int, words []lexicon.Word) []sdk.Range {
	invisible := t.Invisible
	if len(invisible) == 0 {
		tokens = slices.Grow(tokens, len(words))
		added, starts, ends := tokens[len(tokens):len(tokens)+len(words)], t.Starts, t.Ends
		for i, w := range words {
			added[i] = sdk.Range{Start: origin + int(starts[w.Start]), End: origin + int(ends[w.End-1])}
		}
		return tokens[:len(tokens)+len(words)]
	}
	for i := range words {
		r := t.Range(int(words[i].Start), int(words[i].End))
		for ; len(invisible) > 0 && invisible[0].Start < r.End; invisible = invisible[1:] {
			if invisible[0].Start < r.Start {
				tokens = append(tokens, sdk.Range{Start: origin + invisible[0].Start, End: origin + invisible[0].End})
			}
		}
		tokens = append(tokens, sdk.Range{Start: origin + r.Start, End: origin + r.End})
	}
	for _, r := range invisible {
		tokens = append(tokens, sdk.Range{Start: origin + r.Start, End: origin + r.End})
	}
	return tokens
}

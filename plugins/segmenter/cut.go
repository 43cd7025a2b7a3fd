package segmenter

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A word is the characters of a window from start up to end, and, if the window has invisible tokens, its index in the batch's tokens.
type word struct{ start, end, token int32 }

// cutting is a worker's memory for finding words.
type cutting struct {
	// cuts has an element before each character of a window, and one after the last.
	cuts [][]bool
	ends []int32
	// words holds those of the whole batch, for the tagger.
	words []word
}

// findCuts sets c.cuts for each text.
func (c *cutting) findCuts(model cutter, texts []text.Normalized) {
	for len(c.cuts) < len(texts) {
		c.cuts = append(c.cuts, nil)
	}
	for i := range texts {
		n := texts[i].Len() + 1
		c.cuts[i] = slices.Grow(c.cuts[i][:0], n)[:n]
		clear(c.cuts[i])
	}
	grouped, cutsGroups := model.(groupCutter)
	if cutsGroups {
		grouped.CutAll(texts, c.cuts)
	}
	for i := range texts {
		t, cuts := &texts[i], c.cuts[i]
		if !cutsGroups && t.Len() > 0 {
			model.Cut(t, cuts)
		}
		for at := range t.Spaces() {
			cuts[at], cuts[at+1] = true, true
		}
		for at := 1; !t.Plain && at < t.Len(); at++ {
			cuts[at] = cuts[at] && t.CanCut(at)
		}
		cuts[0], cuts[t.Len()] = true, true
	}
}

// appendWords appends the stretches between cuts, but for spaces.
func (c *cutting) appendWords(words []word, t *text.Normalized, cuts []bool) []word {
	c.ends = slices.Grow(c.ends[:0], len(cuts))[:len(cuts)]
	ends, count := c.ends, 0
	for at, isCut := range cuts {
		ends[count] = int32(at)
		count += linear.One(isCut)
	}
	words = slices.Grow(words, count)
	room, types, kept, start := words[len(words):cap(words)], t.Types, 0, int32(0)
	for _, end := range ends[1:count] {
		room[kept] = word{start: start, end: end}
		kept, start = kept+linear.One(types[start] != text.Space), end
	}
	return words[:len(words)+kept]
}

// cut finds the tokens of a group of windows.
func (a *annotator) cut(w *worker, group []window) {
	w.findCuts(a.cutter, w.texts[:len(group)])
	for i := range group {
		window, t := &group[i], &w.texts[i]
		if a.user != nil {
			a.user.Apply(t, w.cuts[i], a.isOrdinary)
		}
		if a.tagger == nil {
			w.words = w.words[:0]
		}
		before := len(w.words)
		w.words = w.appendWords(w.words, t, w.cuts[i])
		window.firstToken, window.wordCount = len(w.tokens), len(w.words)-before
		w.tokens = appendTokens(w.tokens, t, window.origin, w.words[before:])
		window.tokenCount = len(w.tokens) - window.firstToken
	}
}

// appendTokens appends a token for each word, and one for each run of invisible characters that lies
// within no word. The words around such a run are then just what they would be without it.
func appendTokens(tokens []sdk.Range, t *text.Normalized, origin int, words []word) []sdk.Range {
	invisible := t.Invisible
	if len(invisible) == 0 {
		tokens = slices.Grow(tokens, len(words))
		room, starts, ends := tokens[len(tokens):len(tokens)+len(words)], t.Starts, t.Ends
		for i, w := range words {
			room[i] = sdk.Range{Start: origin + int(starts[w.start]), End: origin + int(ends[w.end-1])}
		}
		return tokens[:len(tokens)+len(words)]
	}
	for i := range words {
		r := t.Range(int(words[i].start), int(words[i].end))
		for ; len(invisible) > 0 && invisible[0].Start < r.End; invisible = invisible[1:] {
			if invisible[0].Start < r.Start {
				tokens = append(tokens, sdk.Range{Start: origin + invisible[0].Start, End: origin + invisible[0].End})
			}
		}
		words[i].token = int32(len(tokens))
		tokens = append(tokens, sdk.Range{Start: origin + r.Start, End: origin + r.End})
	}
	for _, r := range invisible {
		tokens = append(tokens, sdk.Range{Start: origin + r.Start, End: origin + r.End})
	}
	return tokens
}

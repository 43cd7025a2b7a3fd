package tagger

import "github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"

// Rows is the analyses of a batch's words. Most are there once, however often their word comes.
type Rows struct {
	Results []Result
	// ofAnalysis has, for each analysis that the lexicon spells in full, its row plus one, or 0. known lists those that have one.
	ofAnalysis, known []uint32
	// recent holds other words by their hash. A text tends to repeat its rare words.
	recent [1 << recentBits]recentRow
}

const recentBits = 11

type recentRow struct {
	surface  string
	analysis lexicon.Analysis
	row      uint32
}

// Reset empties the rows for another batch.
func (r *Rows) Reset() {
	for _, analysis := range r.known {
		r.ofAnalysis[analysis] = 0
	}
	clear(r.Results)
	clear(r.recent[:])
	r.Results, r.known = r.Results[:0], r.known[:0]
}

// Add returns the row of a new result.
func (r *Rows) Add(result Result) uint32 {
	r.Results = append(r.Results, result)
	return uint32(len(r.Results) - 1)
}

// rowOf returns the row for word i in focus with an analysis. fresh says that it is new, and lacks its lemma and reading.
func (t *Tagger) rowOf(r *Rows, f *focus, i int, c candidate) (row uint32, fresh bool) {
	lex, token := t.Lexicon, &f.tokens[i+margin]
	if lemma, reading := lex.Spelling(int(token.entry), int(c.index)); reading != "" && !t.katakana {
		analysis := uint32(token.entry) + c.index
		row = r.Add(Result{lex.Tags[c.analysis.Tag()], lemma, reading})
		r.ofAnalysis[analysis], r.known = row+1, append(r.known, analysis)
		return row, false
	}
	// Only in a plain text do the analysis and the word as it is written decide the spelling.
	if !f.Text.Plain {
		return r.Add(Result{Tag: lex.Tags[c.analysis.Tag()]}), true
	}
	at := f.Text.Range(f.Words[i].Start, f.Words[i].End)
	slot, surface := &r.recent[token.hash>>(32-recentBits)], f.Original[at.Start:at.End]
	if fresh = slot.analysis != c.analysis || slot.surface != surface; fresh {
		*slot = recentRow{surface, c.analysis, r.Add(Result{Tag: lex.Tags[c.analysis.Tag()]})}
	}
	return slot.row, fresh
}

package spell

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/number"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Rows builds the table of a batch's analyses. Most are there once, however often
// their word comes, and the words that share a row are written alike. Its zero value is ready for Start.
type Rows struct {
	*Speller
	cells []string
	// dependents says of each row whether its attributes depend on the next word.
	dependents []dependent
	// ofID has, for each analysis that the lexicon spells in full, its row plus one, or 0. known lists those that have one.
	ofID  []uint32
	known []lexicon.ID
	// recent holds other words by their hash. A text tends to repeat its rare words. filled lists the slots in use.
	recent [1 << recentBits]recentRow
	filled []*recentRow
	// unspelled holds the words whose lemma or reading the lexicon does not have in full.
	unspelled []unspelled
	queries   []lexicon.Query
	// out holds the lemmas and readings that are part of neither the text nor the model.
	out strings.Builder
}

// A dependent is a kind of word whose attributes depend on the next.
type dependent uint8

const (
	independent dependent = iota
	// A numeral's reading depends on its counter.
	numeral
	// A verb's continuative form, such as 申し込み, has the normal form of a noun where it is used as one.
	continuative
)

const recentBits = 14

type recentRow struct {
	surface string
	id      lexicon.ID
	row     uint32
}

type unspelled struct {
	row      uint32
	sentence *lexicon.Sentence
	word     lexicon.Word
}

// A Result is the attributes of one word.
type Result struct {
	// Tag holds a value for each of the lexicon's Columns.
	Tag                    []string
	Lemma, Reading, Normal string
}

// Start begins the table of a batch with about so many words.
func (r *Rows) Start(s *Speller, words int) {
	// About one word in four needs a new row in a short batch, and one in seven in a long one.
	r.Speller, r.cells = s, make([]string, 0, len(s.Attributes)*min(words, 256+words/4, 4096+words/7))
	if spelled := s.Lexicon.Spelled(); len(r.ofID) != spelled {
		r.ofID = make([]uint32, spelled)
	}
}

// Finish returns the table, and lets go of the batch.
func (r *Rows) Finish() *sdk.Table {
	table := &sdk.Table{Attributes: r.Attributes, Cells: r.cells}
	for _, id := range r.known {
		r.ofID[id] = 0
	}
	for _, slot := range r.filled {
		*slot = recentRow{}
	}
	r.filled = r.filled[:0]
	r.Speller, r.cells, r.known, r.dependents = nil, nil, r.known[:0], r.dependents[:0]
	return table
}

func (r *Rows) row(row uint32) []string { return r.cells[int(row)*len(r.columns):][:len(r.columns)] }

// Add returns a new row.
func (r *Rows) Add(result Result) uint32 {
	row := uint32(len(r.dependents))
	r.cells, r.dependents = slices.Grow(r.cells, len(r.columns))[:len(r.cells)+len(r.columns)], append(r.dependents, independent)
	cells := r.row(row)
	for i, column := range r.columns {
		if column >= 0 {
			cells[i] = result.Tag[column]
		}
	}
	r.setSpelling(cells, result.Lemma, result.Reading, result.Normal)
	return row
}

func (r *Rows) setSpelling(cells []string, lemma, reading, normal string) {
	if r.lemma >= 0 {
		cells[r.lemma] = lemma
	}
	if r.reading >= 0 {
		cells[r.reading] = reading
	}
	if r.normal >= 0 {
		cells[r.normal] = normal
	}
}

// Result returns the attributes in the row of a word. Those that the model does not give are empty.
func (r *Rows) Result(row uint32, w lexicon.Word) Result {
	cell := func(at int) string {
		if at < 0 {
			return ""
		}
		return r.row(row)[at]
	}
	return Result{r.Lexicon.Tags[r.Lexicon.Analysis(w.ID).Tag()], cell(r.lemma), cell(r.reading), cell(r.normal)}
}

// Append appends the row of each word of some sentences, all of which have their analyses.
func (r *Rows) Append(rows []uint32, sentences []lexicon.Sentence) []uint32 {
	first := len(rows)
	r.unspelled = r.unspelled[:0]
	for k := range sentences {
		s := &sentences[k]
		for i, w := range s.Words {
			switch {
			case !s.Text.Plain && !isAsWritten(s, i):
				rows = append(rows, r.addUnspelled(s, i))
			case int(w.ID) < len(r.ofID) && r.ofID[w.ID] != 0:
				rows = append(rows, r.ofID[w.ID]-1)
			default:
				rows = append(rows, r.rowOf(s, i))
			}
		}
	}
	r.spellRare()
	// A model from before normal forms leaves the readings of numbers to its tagger.
	if !r.Lexicon.HasNormals() {
		return rows
	}
	chosen := rows[first:]
	for k := range sentences {
		s := &sentences[k]
		for i, row := range chosen[:len(s.Words)] {
			switch kind := r.dependents[row]; {
			case kind == independent:
			case kind == numeral && r.reading >= 0:
				r.readNumber(s, i, chosen)
			case kind == continuative && r.normal >= 0 && i+1 < len(s.Words) && isNounParticle(s.Chars(i+1)):
				result := r.Result(row, s.Words[i])
				result.Normal = r.Lexicon.NormalOf(string(s.Chars(i)), r.Lexicon.Tags[r.commonNoun])
				chosen[i] = r.Add(result)
			}
		}
		chosen = chosen[len(s.Words):]
	}
	return rows
}

// isNounParticle reports a particle that follows nouns and no verb. に is none, for 買いに行く.
func isNounParticle(word []rune) bool {
	return len(word) == 1 && strings.ContainsRune("をのがはもとやで", word[0])
}

// isAsWritten reports whether normalising left word i as the text has it.
func isAsWritten(s *lexicon.Sentence, i int) bool {
	chars := s.Chars(i)
	for _, char := range s.Source(s.Words[i].Start, s.Words[i].End) {
		if len(chars) == 0 || chars[0] != char {
			return false
		}
		chars = chars[1:]
	}
	return len(chars) == 0
}

// addWord returns a new row for word i.
func (r *Rows) addWord(s *lexicon.Sentence, i int, lemma, reading, normal string) uint32 {
	chars, tag := s.Chars(i), r.Lexicon.Analysis(s.Words[i].ID).Tag()
	row := r.Add(Result{r.Lexicon.Tags[tag], lemma, reading, normal})
	if number.Length(chars) == len(chars) {
		r.dependents[row] = numeral
	} else if r.isContinuative[tag] && len(chars) > 1 && text.TypeOf(chars[0]) == text.Kanji {
		r.dependents[row] = continuative
	}
	return row
}

// addUnspelled returns a new row for word i, which spellRare is to fill in.
func (r *Rows) addUnspelled(s *lexicon.Sentence, i int) uint32 {
	row := r.addWord(s, i, "", "", "")
	r.unspelled = append(r.unspelled, unspelled{row: row, sentence: s, word: s.Words[i]})
	return row
}

// rowOf returns the row of word i, whose analysis has no row of its own yet.
func (r *Rows) rowOf(s *lexicon.Sentence, i int) uint32 {
	w := s.Words[i]
	if int(w.ID) < len(r.ofID) {
		if lemma, reading, normal := r.Lexicon.Spelling(w.ID); reading != "" {
			row := r.addWord(s, i, lemma, r.inScript(reading), normal)
			r.ofID[w.ID], r.known = row+1, append(r.known, w.ID)
			return row
		}
	}
	var hash uint32
	for _, char := range s.Chars(i) {
		hash = (hash + uint32(char)) * 0x9E3779B1
	}
	slot, surface := &r.recent[hash>>(32-recentBits)], s.Source(w.Start, w.End)
	if slot.id != w.ID || slot.surface != surface {
		if slot.id == 0 {
			r.filled = append(r.filled, slot)
		}
		*slot = recentRow{surface, w.ID, r.addUnspelled(s, i)}
	}
	return slot.row
}

// spellRare fills in the unspelled rows.
func (r *Rows) spellRare() {
	r.queries = r.queries[:0]
	for _, u := range r.unspelled {
		r.queries = append(r.queries, lexicon.Query{Word: u.sentence.Text.Runes[u.word.Start:u.word.End], Analysis: r.Lexicon.Analysis(u.word.ID)})
	}
	r.Lexicon.Lookup(r.queries)
	for i, u := range r.unspelled {
		q := &r.queries[i]
		w := writer{r.Lexicon, &r.out, u.sentence}
		rule := r.Lexicon.Lemma(q.Analysis)
		lemma := w.lemma(u.word, rule)
		if q.Normal == "" && r.normal >= 0 {
			q.Normal = w.normal(u.word, rule, lemma)
		}
		r.setSpelling(r.row(u.row), lemma, r.inScript(w.reading(u.word, q.Reading)), q.Normal)
	}
	clear(r.unspelled)
}

// inScript returns a reading in the model's kana.
func (r *Rows) inScript(reading string) string {
	if !r.Katakana {
		return reading
	}
	start := begin(&r.out)
	for _, char := range reading {
		r.out.WriteRune(lexicon.Katakana(char))
	}
	return r.out.String()[start:]
}

// readNumber gives word i, which is a number, and any counter after it the readings that they have together.
func (r *Rows) readNumber(s *lexicon.Sentence, i int, rows []uint32) {
	lex, w := r.Lexicon, s.Words[i]
	phrase := number.Phrase{Number: s.Chars(i), Before: s.Text.Runes[:w.Start]}
	if i+1 < len(s.Words) && s.Words[i+1].Start == w.End {
		next := s.Words[i+1]
		phrase.Counter, phrase.After = s.Chars(i+1), s.Text.Runes[next.End:]
		if r.isCounter[lex.Analysis(next.ID).Tag()] {
			phrase.Reading = strings.Map(lexicon.Hiragana, r.row(rows[i+1])[r.reading])
		}
	}
	ofNumber, ofCounter := phrase.Read()
	if ofCounter != "" {
		rows[i+1] = r.withReading(rows[i+1], s.Words[i+1], ofCounter)
	}
	// Alone, a number keeps a reading that the model chose, such as つー. One in kanji may have a noun for its counter, as in 一塗り.
	mayCount := phrase.Number[0] > '9' && len(phrase.Counter) > 0 && text.TypeOf(phrase.Counter[0]) == text.Kanji
	if ofCounter != "" || !mayCount && number.NeedsCounter(strings.Map(lexicon.Hiragana, r.row(rows[i])[r.reading])) {
		rows[i] = r.withReading(rows[i], w, ofNumber)
	}
}

// withReading returns a row like a word's own, with a reading that is given in hiragana.
func (r *Rows) withReading(row uint32, w lexicon.Word, reading string) uint32 {
	if reading = r.inScript(reading); r.row(row)[r.reading] == reading {
		return row
	}
	result := r.Result(row, w)
	result.Reading = reading
	return r.Add(result)
}

// Package respell makes training sentences in the styles that written corpora lack, by rewriting theirs:
// in kana, in casual speech, and with verbs that no dictionary has. It relies on JUMAN's tags.
package respell

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The share of clauses that get a copy of each kind, where it differs from the clause.
const (
	kanaShare    = 0.4
	casualShare  = 0.4
	coinageShare = 0.25
)

type word struct {
	text string
	corpus.Tags
	invented bool
}

type respeller struct {
	random    *rand.Rand
	readingOf func(word string) string
	// loanwords holds the corpus's nouns in katakana, to coin verbs from.
	loanwords []string
	tags      map[corpus.Tags]*corpus.Tags
	copies    []*corpus.Sentence
}

// Copies returns respelled clauses of the sentences. readingOf gives the reading of a word that the corpus gives none for, or "".
func Copies(sentences []*corpus.Sentence, readingOf func(word string) string, seed int) []*corpus.Sentence {
	r := respeller{random: rand.New(rand.NewPCG(uint64(seed), 1)), readingOf: readingOf, tags: map[corpus.Tags]*corpus.Tags{}}
	for _, s := range sentences {
		for _, w := range s.Words {
			if w.POS == "名詞" && w.End-w.Start > 1 && !slices.ContainsFunc(s.Text.Types[w.Start:w.End], func(t text.CharType) bool { return t != text.Katakana }) {
				r.loanwords = append(r.loanwords, string(s.Chars(w)))
			}
		}
	}
	for _, s := range sentences {
		for _, clause := range clauses(s) {
			// Text without tags was written for its style, and is worth a copy in kana each time.
			isTagged := !slices.ContainsFunc(clause, func(w word) bool { return w.POS == "" })
			if r.chance(kanaShare) || !isTagged {
				r.add(s, clause, r.inKana(r.maybeCasual(clause), 1))
			}
			if !isTagged {
				r.add(s, clause, r.inKana(clause, 0.4))
			}
			if r.chance(casualShare) && isTagged && slices.ContainsFunc(clause, isPolite) {
				r.add(s, clause, nearChanges(clause, r.casual(clause)))
			}
			if r.chance(coinageShare) {
				r.add(s, clause, r.withCoinage(clause))
			}
		}
	}
	return r.copies
}

func (r *respeller) chance(p float64) bool { return r.random.Float64() < p }

func (r *respeller) maybeCasual(clause []word) []word {
	if r.chance(0.3) {
		return r.casual(clause)
	}
	return clause
}

// clauses cuts a sentence after its commas. It leaves out those that are very short or are not wholly cut into words.
func clauses(s *corpus.Sentence) (all [][]word) {
	var clause []word
	whole, end := true, 0
	for i, w := range s.Words {
		clause = append(clause, word{text: string(s.Chars(w)), Tags: *w.Tags})
		whole, end = whole && w.Start == end, w.End
		if w.Subpos == "読点" && len(clause) > 4 || i == len(s.Words)-1 {
			if whole && len(clause) > 2 {
				all = append(all, clause)
			}
			clause, whole = nil, true
		}
	}
	return all
}

// nearChanges drops the start of a copy that only repeats its clause, so that the corpus's words are not counted twice.
func nearChanges(clause, changed []word) []word {
	same := 0
	for same < min(len(clause), len(changed)) && clause[same] == changed[same] {
		same++
	}
	if same == len(changed) {
		return nil
	}
	// A copy starts at a word that can start a sentence.
	for same = max(0, same-1); same > 0 && slices.Contains([]string{"助詞", "助動詞", "判定詞", "接尾辞"}, changed[same].POS); {
		same--
	}
	return changed[same:]
}

// add keeps a copy of one of a sentence's clauses, unless it is empty or the same.
func (r *respeller) add(original *corpus.Sentence, clause, changed []word) {
	if len(changed) == 0 || slices.Equal(clause, changed) {
		return
	}
	var joined strings.Builder
	for _, w := range changed {
		joined.WriteString(w.text)
	}
	s := corpus.NewSentence(joined.String())
	if string(s.Text.Runes) != joined.String() {
		return
	}
	s.Fold, s.Respelled = original.Fold, true
	start := 0
	for _, w := range changed {
		if r.tags[w.Tags] == nil {
			r.tags[w.Tags] = new(w.Tags)
		}
		end := start + len([]rune(w.text))
		s.Add(corpus.Word{Start: start, End: end, Tags: r.tags[w.Tags], Invented: w.invented})
		start = end
	}
	r.copies = append(r.copies, s)
}

func has(s string, kind text.CharType) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return text.TypeOf(r) == kind })
}

// inKana returns a clause with a share of its words in hiragana. It returns none for a clause of names and
// terms, which nobody writes so, or one with a word that it cannot read.
func (r *respeller) inKana(clause []word, share float64) []word {
	changed, kanji, all := slices.Clone(clause), 0, 0
	withKatakana := share == 1 && r.chance(0.2)
	for i, w := range clause {
		for _, char := range w.text {
			if all++; text.TypeOf(char) == text.Kanji {
				kanji++
			}
		}
		if !has(w.text, text.Kanji) && (!withKatakana || !has(w.text, text.Katakana)) || !r.chance(share) {
			continue
		}
		reading, _, _ := strings.Cut(text.Normalize(w.Reading), "/")
		if reading == "" {
			reading = r.readingOf(w.text)
		}
		reading = strings.Map(lexicon.Hiragana, reading)
		if strings.HasSuffix(w.Subpos, "名") || w.Subpos == "固有名詞" || reading == "" ||
			strings.ContainsFunc(reading, func(r rune) bool { return text.TypeOf(r) != text.Hiragana && r != 'ー' }) {
			return nil
		}
		changed[i] = w.inKana(reading)
	}
	if 2*kanji > all && clause[0].POS != "" {
		return nil
	}
	return changed
}

func (w word) inKana(reading string) word {
	switch stem := sharedPrefix(w.text, w.Lemma); {
	case w.Lemma == "":
	case w.CType == "カ変動詞来":
		w.CType, w.Lemma = "カ変動詞", "くる"
	case strings.HasSuffix(reading, w.text[len(stem):]) && !has(w.Lemma[len(stem):], text.Kanji):
		w.Lemma = strings.TrimSuffix(reading, w.text[len(stem):]) + w.Lemma[len(stem):]
	default:
		w.Lemma = reading
	}
	if w.text = reading; w.Reading != "" {
		w.Reading = reading
	}
	return w
}

func sharedPrefix(a, b string) string {
	for at, r := range a {
		if !strings.HasPrefix(b[at:], string(r)) {
			return a[:at]
		}
	}
	return a
}

// withCoinage returns the words around a verb or an adjective, whose stem becomes the start of a loanword. Speakers coin words so, as in メモる.
func (r *respeller) withCoinage(clause []word) []word {
	if r.chance(0.5) {
		clause = r.casual(clause)
	}
	at := slices.IndexFunc(clause, func(w word) bool {
		isCoinable := w.POS == "動詞" && w.CType == "子音動詞ラ行" || w.POS == "形容詞" && w.CType == "イ形容詞アウオ段"
		return isCoinable && has(w.text, text.Kanji) && w.CForm != "語幹" && r.chance(0.5)
	})
	if at < 0 || len(r.loanwords) == 0 {
		return nil
	}
	w, loanword := clause[at], []rune(r.loanwords[r.random.IntN(len(r.loanwords))])
	stem := loanword[:min(len(loanword), 2+r.random.IntN(5)/2)]
	ending, ok := strings.CutPrefix(w.text, w.Lemma[:len(w.Lemma)-len("る")])
	if !ok || ending == "" || strings.ContainsRune("ッーン", stem[len(stem)-1]) {
		return nil
	}
	w.text, w.Lemma, w.Reading, w.invented = string(stem)+ending, string(stem)+w.Lemma[len(w.Lemma)-len("る"):], "", true
	return slices.Concat(clause[max(0, at-2):at], []word{w}, clause[at+1:min(len(clause), at+4)])
}

// Package features describes a text to the models of the plugin entities: each character to the CRF that
// finds spans, and each span to the classifiers of its attributes. Model files hold the hashes of these
// features, so a change to one needs a new version of the file.
package features

import (
	"iter"
	"sort"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const (
	// Sentences of one line are joined into a passage of up to so many characters, since a name may hold a full stop.
	joinedLength = 300
	// A longer sentence than this is cut, which bounds the memory of a lattice.
	longestPassage = 2000
)

// A Text is a document in the terms of the models: positions count its normalised characters.
// Its zero value is ready, and Set reuses its memory.
type Text struct {
	text.Normalized
	doc    *sdk.Document
	tokens *sdk.Layer

	// The rest describes the passage in hand.
	start int
	chars []learn.Key
	words []word
	lists [][]uint32 // the classes of each word, for each list
	marks [][]learn.Key
}

// Set makes t the text of a document. It reads the layers "sentences" and "tokens".
func (t *Text) Set(doc *sdk.Document) {
	t.Normalized.Set(doc.Text)
	t.doc, t.tokens = doc, doc.Layer("tokens")
}

// Passages yields the start and end of each stretch of the text that is one sequence to the CRF.
func (t *Text) Passages() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, end := 0, 0
		flush := func() bool {
			for ; start < end; start = min(end, start+longestPassage) {
				if !yield(start, min(end, start+longestPassage)) {
					return false
				}
			}
			return true
		}
		for _, sentence := range t.doc.Layer("sentences").Ranges() {
			from, to := max(end, t.Index(sentence.Start)), t.Index(sentence.End)
			if from > end || to-start > joinedLength {
				if !flush() {
					return
				}
				start = from
			}
			end = max(from, to)
		}
		flush()
	}
}

// A word is a token, or characters between tokens. Its positions count from the start of its passage.
type word struct {
	start, end      int
	text, tag, form learn.Key
	// nominal says that the word may be part of a compound noun.
	nominal bool
	// first and last are the words at the ends of its compound.
	first, last int
	// closer is the word that closes the brackets around it, or -1.
	opener, closer int
}

// cut divides a passage into words.
func (t *Text) cut(start, end int) {
	t.start, t.words = start, t.words[:0]
	add := func(from, to int, pos, subpos string) {
		if from >= to {
			return
		}
		runes := t.Runes[from:to]
		w := word{start: from - start, end: to - start, tag: learn.String(pos).With(learn.String(subpos)), opener: -1, closer: -1}
		for _, c := range t.chars[w.start:w.end] {
			w.text = w.text.With(c)
		}
		for i := from; i < to; i++ {
			if i == from || t.shape(i) != t.shape(i-1) {
				w.form = w.form.With(t.shape(i))
			}
		}
		w.form = w.form.With(learn.Key(min(len(runes), 5)))
		w.nominal = isNominal(pos, subpos, t.Types[to-1], runes[0])
		t.words = append(t.words, w)
	}
	ranges, at := t.tokens.Ranges(), start
	first := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > int(t.Starts[start]) })
	for i := first; i < len(ranges) && ranges[i].Start < int(t.Ends[end-1]); i++ {
		from := at
		for from < end && int(t.Starts[from]) < ranges[i].Start {
			from++
		}
		to := from
		for to < end && int(t.Starts[to]) < ranges[i].End {
			to++
		}
		token := t.tokens.At(i)
		add(at, from, "", "")
		add(from, to, token.String("pos"), token.String("subpos"))
		at = to
	}
	add(at, end, "", "")
	t.group()
}

// isNominal knows the nouns of JUMAN, UniDic and IPADIC by their tags, and those of any other standard by their script.
func isNominal(pos, subpos string, last text.CharType, first rune) bool {
	switch {
	case first == '・' || first == '=' || first == '&':
		return true
	case last == text.Hiragana:
		return pos == "名詞" && subpos != "形式名詞" && subpos != "副詞的名詞" || pos == "未定義語"
	}
	return last != text.Symbol && last != text.Space
}

var closers = map[rune]rune{'「': '」', '『': '』', '(': ')', '【': '】', '“': '”', '〈': '〉', '《': '》', '[': ']', '<': '>'}

// longestQuotation is the most words between brackets that may be a name.
const longestQuotation = 24

// group finds each word's compound and brackets.
func (t *Text) group() {
	words := t.words
	for i := range words {
		if words[i].first = i; i > 0 && words[i].nominal && words[i-1].nominal {
			words[i].first = words[i-1].first
		}
	}
	for i := len(words) - 1; i >= 0; i-- {
		if words[i].last = i; i+1 < len(words) && words[i+1].first == words[i].first {
			words[i].last = words[i+1].last
		}
	}
	for i, w := range words {
		opener := t.start + w.start
		if t.Types[opener] != text.Symbol {
			continue
		}
		closer, ok := closers[t.Runes[opener]]
		for j := i + 1; ok && j < min(len(words), i+longestQuotation); j++ {
			if t.Runes[t.start+words[j].start] == closer {
				for k := i + 1; k < j; k++ {
					words[k].opener, words[k].closer = i, j
				}
				break
			}
		}
	}
}

// shape is a character's type, with capital letters apart.
func (t *Text) shape(i int) learn.Key {
	if r := t.Runes[i]; 'A' <= r && r <= 'Z' {
		return text.CharTypes + 1
	}
	return learn.Key(t.Types[i]) + 1
}

// longestEntry is the most words that an entry of a list is looked for over.
const longestEntry = 6

// lookUp finds the classes of each word, and marks the characters of entries that are several words.
func (t *Text) lookUp(lists []*wordlist.List) {
	t.lists, t.marks = t.lists[:0], append(t.marks[:0], make([][]learn.Key, len(t.words))...)
	covered := 0
	for i, w := range t.words {
		runes := t.Runes[t.start+w.start:]
		key := wordlist.Key(runes[:w.end-w.start])
		for _, list := range lists {
			classes := list.Classes(key)
			if t.lists = append(t.lists, classes); classes == nil && w.nominal {
				t.markParts(i, list)
			}
		}
		for j := min(len(t.words), i+longestEntry) - 1; w.nominal && j > max(i, covered); j-- {
			if !t.words[j].nominal {
				continue
			}
			key := wordlist.Key(runes[:t.words[j].end-w.start])
			for _, list := range lists {
				for _, class := range list.Classes(key) {
					for covered = i; covered <= j; covered++ {
						t.marks[covered] = append(t.marks[covered], learn.Key(class).With(position(covered, i, j+1)))
					}
					covered = j
				}
			}
		}
	}
}

// longestPart is the most characters of a word's start or end that are looked up.
const longestPart = 10

// markParts gives a word that a list lacks the classes of its longest start and end that it has, as of the parts of ラジオシャック.
func (t *Text) markParts(i int, list *wordlist.List) {
	w := t.words[i]
	runes, shortest := t.Runes[t.start+w.start:t.start+w.end], 3
	if t.Types[t.start+w.start] == text.Kanji {
		shortest = 2
	}
	for side, part := range [...]func(int) []rune{
		func(n int) []rune { return runes[:n] },
		func(n int) []rune { return runes[len(runes)-n:] },
	} {
		var classes []uint32
		for n := min(len(runes)-1, longestPart); n >= shortest && classes == nil; n-- {
			classes = list.Classes(wordlist.Key(part(n)))
		}
		for _, class := range classes {
			t.marks[i] = append(t.marks[i], learn.Key(class).With(learn.Key(4+side)))
		}
	}
}

// position says where i lies among the places from start up to end: at the start, the end, both or neither.
func position(i, start, end int) (where learn.Key) {
	if i == start {
		where |= 1
	}
	if i == end-1 {
		where |= 2
	}
	return where
}

// Package patterns finds words and their analyses with no search, as Jagger does (Yoshinaga, 2023). At the start of
// each word, the longest pattern that matches says where the word ends and what it is. A pattern is a word
// with any number of the characters after it, and may have exceptions for the class of the word before.
package patterns

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An action is the value of a pattern. From the low bits up: the word's length (5), whether the pattern has exceptions (1),
// and the word's analysis (18), which is a bare tag if it is below the number of tags, and otherwise that much above its ID.
type action uint32

const (
	maxLength            = 1<<5 - 1
	hasExceptions action = 1 << 5
	analysisShift        = 6
)

func (a action) length() int32 { return int32(a & maxLength) }

// An exception follows its pattern in the trie as one more character, which no normalised text holds: a variation selector.
const firstClassChar, maxClasses = 0xE0100, 240

// A Model is safe for concurrent use.
type Model struct {
	lexicon *lexicon.Lexicon
	trie    *text.Trie
	// classes holds the class of each analysis of an action, and classCodes the code of each class in the trie.
	classes    []uint8
	classCodes [256]text.Code
}

func newModel(lex *lexicon.Lexicon, trie *text.Trie, classes []uint8) *Model {
	m := &Model{lexicon: lex, trie: trie, classes: classes}
	for class := range maxClasses {
		m.classCodes[class] = trie.Code(firstClassChar + rune(class))
	}
	return m
}

// Load returns the model in a file, which it uses in place.
func Load(f *modelfile.File, lex *lexicon.Lexicon) (*Model, error) {
	data, dataErr := modelfile.Get[uint64](f, "patterns.trie")
	classes, classesErr := modelfile.Get[uint8](f, "patterns.classes")
	trie, err := text.LoadTrie(data)
	if err = cmp.Or(dataErr, classesErr, err); err != nil {
		return nil, err
	}
	return newModel(lex, trie, classes), nil
}

// Save adds the model, without its lexicon, to a file.
func (m *Model) Save(f *modelfile.File) {
	modelfile.Put(f, "patterns.trie", m.trie.Data())
	modelfile.Put(f, "patterns.classes", m.classes)
}

// fold makes all digits one, so that a pattern holds for every number of its shape.
func fold(r rune) rune {
	if uint32(r-'0') < 10 {
		r = '0'
	}
	return r
}

// Scratch holds the matches of a group of sentences, which lie end to end with a gap after each.
type Scratch struct {
	// codes holds that of each character, and 0 in the gaps.
	codes []text.Code
	// actions holds those of each sentence's words and spaces, from where the sentence starts.
	actions []action
	starts  []int32
	readers []reader
	walks   []walk
}

// A reader is part of the way through a sentence.
type reader struct {
	at, end, written int32
	// class is the code of the class of the word before.
	class text.Code
	// best is the node of the longest pattern for the next word, and exception that of its exception, or 0.
	best, exception text.Node
}

// A walk is a reader's place in the trie, with the character that it takes next.
type walk struct {
	node       text.Node
	reader, at int32
}

// Match finds the words of some sentences, for AppendWords. It takes the next word of each sentence in turn, and
// hardly branches on what it finds, so that the slow loads from the trie for several sentences overlap.
func (m *Model) Match(s *Scratch, sentences []text.Normalized) {
	trie, size := m.trie, 0
	s.starts, s.readers = s.starts[:0], s.readers[:0]
	for i := range sentences {
		start, n := int32(size), sentences[i].Len()
		if s.starts, size = append(s.starts, start), size+n+1; n > 0 {
			s.readers = append(s.readers, reader{at: start, end: start + int32(n), written: start, class: m.classCodes[0]})
		}
	}
	s.codes, s.actions = slices.Grow(s.codes[:0], size)[:size], slices.Grow(s.actions[:0], size)[:size]
	for i := range sentences {
		runes := sentences[i].Runes
		codes := s.codes[s.starts[i]:][:len(runes)+1]
		for j, r := range runes {
			codes[j] = trie.Code(fold(r))
		}
		codes[len(runes)] = 0
	}
	s.walks = slices.Grow(s.walks[:0], len(s.readers))
	for readers := s.readers; len(readers) > 0; {
		m.walk(readers, s.walks, s.codes)
		readers = m.advance(readers, s.actions)
	}
}

// walk finds the longest pattern for each reader, and any exception to it. All take their first steps,
// then all that can go on take their next, and so on.
func (m *Model) walk(readers []reader, walks []walk, codes []text.Code) {
	trie, walks := *m.trie, walks[:len(readers)]
	for i := range readers {
		r := &readers[i]
		first := trie.Next(trie.Root(), codes[r.at])
		r.best, walks[i] = longer(0, first), walk{trie.Next(first, codes[r.at+1]), int32(i), r.at + 2}
	}
	for len(walks) > 0 {
		kept := 0
		for _, w := range walks {
			r := &readers[w.reader]
			r.best, walks[kept] = longer(r.best, w.node), w
			kept += linear.One(!w.node.IsLeaf())
		}
		walks = walks[:kept]
		for i := range walks {
			w := &walks[i]
			w.node, w.at = trie.Next(w.node, codes[w.at]), w.at+1
		}
	}
	for i := range readers {
		// Without exceptions, this is a step from no node, which fails at once.
		r := &readers[i]
		value, _ := r.best.Value()
		r.exception = trie.Next(r.best&-text.Node(linear.One(action(value)&hasExceptions != 0)), r.class)
	}
}

// advance takes each reader past the word of its pattern, and returns those that have more to read.
func (m *Model) advance(readers []reader, actions []action) []reader {
	kept := 0
	for _, r := range readers {
		value, _ := longer(r.best, r.exception).Value()
		// Where nothing matches, one character is a word with no analysis.
		a := action(max(value, 1))
		actions[r.written] = a
		next := &readers[kept]
		next.at, next.end, next.written, next.class = r.at+a.length(), r.end, r.written+1, m.classCodes[m.classes[a>>analysisShift]]
		kept += linear.One(next.at < r.end)
	}
	return readers[:kept]
}

// longer returns a node if a pattern ends there, and otherwise the best so far.
func longer(best, node text.Node) text.Node {
	_, ok := node.Value()
	return best ^ (best^node)&-text.Node(linear.One(ok))
}

// runTypes has a bit for each type whose runs are likely to be one word.
const runTypes uint8 = 1<<text.Digit | 1<<text.Letter | 1<<text.Katakana

// AppendWords appends the words of sentence i of the last Match, which cover all but its spaces. A word that no pattern gave has the ID 0.
func (m *Model) AppendWords(words []lexicon.Word, s *Scratch, i int, t *text.Normalized) []lexicon.Word {
	words = slices.Grow(words, t.Len())
	added, types, tags := words[len(words):cap(words)], t.Types, lexicon.ID(len(m.lexicon.Tags))
	kept, start, splits := 0, int32(0), 0
	before := text.Space
	for _, a := range s.actions[s.starts[i]:] {
		if int(start) >= len(types) {
			break
		}
		end, kind, analysis := start+a.length(), types[start], lexicon.ID(a>>analysisShift)
		id := analysis - tags
		if analysis < tags {
			id = lexicon.Bare(int(analysis)) & -lexicon.ID(linear.One(analysis != 0))
		}
		added[kept] = lexicon.Word{Start: start, End: end, ID: id}
		kept, splits = kept+linear.One(kind != text.Space), splits|int(runTypes>>(kind&7))&linear.One(kind == before)
		start, before = end, types[end-1]
	}
	if splits != 0 {
		kept = joinRuns(added[:kept], t)
	}
	return words[:len(words)+kept]
}

// joinRuns makes one unknown word of the pieces of a run of digits or letters, and of a run of
// katakana in which a piece is a single character. It returns how many words are left.
func joinRuns(words []lexicon.Word, t *text.Normalized) (kept int) {
	for i := 0; i < len(words); {
		next, join := i+1, false
		for ; next < len(words); next++ {
			kind := t.Types[words[next].Start]
			if runTypes>>kind&1 == 0 || kind != t.Types[words[next].Start-1] {
				break
			}
			join = join || kind != text.Katakana || min(words[next-1].End-words[next-1].Start, words[next].End-words[next].Start) == 1
		}
		if join {
			words[kept], i = lexicon.Word{Start: words[i].Start, End: words[next-1].End}, next
			kept++
		}
		for ; i < next; i++ {
			words[kept] = words[i]
			kept++
		}
	}
	return kept
}

// Package patterns finds words and their analyses with no search, as Jagger does (Yoshinaga, 2023). At the start of
// each word, the longest pattern that matches says where the word ends and what it is. A pattern is a word
// with any number of the characters after it, and may have exceptions for the class of the word before.
package patterns

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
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
	// classes holds the class of each tag, and classCodes the code of that class in the trie.
	classes    []uint8
	classCodes []text.Code
}

func newModel(lex *lexicon.Lexicon, trie *text.Trie, classes []uint8) *Model {
	m := &Model{lexicon: lex, trie: trie, classes: classes}
	for _, class := range classes {
		m.classCodes = append(m.classCodes, trie.Code(firstClassChar+rune(class)))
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

func (m *Model) id(a action) lexicon.ID {
	analysis, tags := int(a>>analysisShift), len(m.classes)
	id := lexicon.ID(analysis - tags)
	if analysis < tags {
		id = lexicon.Bare(analysis)
	}
	return id
}

// Scratch is the memory that AppendWords reuses.
type Scratch struct{ codes []text.Code }

// AppendWords appends the words of a sentence, which cover all but its spaces. A word that no pattern gave has the ID 0.
func (m *Model) AppendWords(scratch *Scratch, words []lexicon.Word, t *text.Normalized) []lexicon.Word {
	trie, types, n := m.trie, t.Types, int32(t.Len())
	scratch.codes = slices.Grow(scratch.codes[:0], t.Len()+1)[:t.Len()+1]
	codes, root, first := scratch.codes, trie.Root(), len(words)
	for i, r := range t.Runes {
		codes[i] = trie.Code(fold(r))
	}
	codes[n] = 0
	previous, splitsRun := lexicon.ID(0), false
	for at := int32(0); at < n; {
		var best text.Node
		for node, i := root, at; ; i++ {
			var ok bool
			if node, ok = trie.Step(node, codes[i]); !ok {
				break
			}
			if _, ok := node.Value(); ok {
				best = node
			}
		}
		value, ok := best.Value()
		if !ok {
			if previous = 0; types[at] != text.Space {
				words = append(words, lexicon.Word{Start: at, End: at + 1})
				splitsRun = true
			}
			at++
			continue
		}
		if action(value)&hasExceptions != 0 {
			if node, ok := trie.Step(best, m.classCodes[m.lexicon.Analysis(previous).Tag()]); ok {
				value, _ = node.Value()
			}
		}
		end := at + action(value).length()
		previous = m.id(action(value))
		words = append(words, lexicon.Word{Start: at, End: end, ID: previous})
		if end < n && runTypes>>types[end]&1 != 0 && types[end] == types[end-1] {
			splitsRun = true
		}
		at = end
	}
	if splitsRun {
		words = words[:first+m.joinRuns(words[first:], t)]
	}
	return words
}

// runTypes has a bit for each type whose runs are likely to be one word.
const runTypes uint8 = 1<<text.Digit | 1<<text.Letter | 1<<text.Katakana

// joinRuns makes one unknown word of the pieces of a run of digits or letters, and of a run of
// katakana unless each piece is likely to be a word. It returns how many words are left.
func (m *Model) joinRuns(words []lexicon.Word, t *text.Normalized) (kept int) {
	for i := 0; i < len(words); {
		next, join := i+1, false
		for ; next < len(words) && words[next].Start == words[next-1].End; next++ {
			kind := t.Types[words[next].Start]
			if runTypes>>kind&1 == 0 || kind != t.Types[words[next].Start-1] {
				break
			}
			join = join || kind != text.Katakana || m.isFragment(words[next-1]) || m.isFragment(words[next])
		}
		if join {
			words[kept] = lexicon.Word{Start: words[i].Start, End: words[next-1].End}
			kept++
		} else {
			kept += copy(words[kept:], words[i:next])
		}
		i = next
	}
	return kept
}

// isFragment reports a word in katakana that is short and rare, and so is likelier a part of an unknown one.
func (m *Model) isFragment(w lexicon.Word) bool {
	length := w.End - w.Start
	return length == 1 || length == 2 && int(w.ID) >= m.lexicon.Spelled()
}

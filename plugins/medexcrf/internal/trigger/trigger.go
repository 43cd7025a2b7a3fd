// Package trigger cuts a sentence into mentions, trigger terms and other words. A trigger term is a word
// that bears on a mention's certainty, subject or time, and has a class such as "risk" or "family".
package trigger

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

//go:embed triggers.txt
var source string

// A Role says what a token does in its sentence.
type Role uint8

// The roles. All but the last two are the headings of triggers.txt.
const (
	Marker Role = iota
	Person
	Date
	DateEnding
	// Break ends a clause.
	Break
	// Join stands between the items of a list.
	Join
	Particle
	Word
	Noun
	Mention
)

var roleNames = []string{"marker", "person", "date", "date ending", "break", "join", "particle", "word"}

// A Token is the characters from Start up to End.
type Token struct {
	Start, End      int
	Role            Role
	Class, Spelling learn.Key
}

// IsTrigger reports whether the token says something of the mentions near it.
func (t *Token) IsTrigger() bool { return t.Role <= Date }

var (
	mentionClass, nounClass, numberClass = learn.String("mention"), learn.String("noun"), learn.String("number")
	spaceClass, pauseClass               = learn.String("space"), learn.String("pause")
	// ThingClass is that of チューブ and its like.
	ThingClass = learn.String("thing")
	// CommaClass is that of a comma within a list.
	CommaClass = learn.String("comma")
	// CauseClass is that of による and its like.
	CauseClass = learn.String("by")
)

// A List is the trigger terms, ready to be looked up. It is safe for concurrent use.
type List struct {
	trie *text.Trie
	// kinds holds the role and class for each of the trie's values.
	kinds []Token
}

// Builtin returns the terms of triggers.txt.
var Builtin = sync.OnceValues(func() (*List, error) { return New(nil) })

// New returns the built-in terms and further dates, which are in normal form. Any number in one stands for all.
func New(dates []string) (*List, error) {
	lines, _, err := wordlist.Parse(source, nil)
	if err != nil {
		return nil, fmt.Errorf("triggers.txt:%w", err)
	}
	lines = append(lines, wordlist.Line{Section: roleNames[Date], Label: "own"})
	for _, date := range dates {
		lines[len(lines)-1].Words = append(lines[len(lines)-1].Words, number.ReplaceAllString(date, "0"))
	}
	l := &List{}
	var keys []string
	var values []int
	for i, line := range lines {
		kind := Token{Role: Role(slices.Index(roleNames, line.Section)), Class: learn.String(line.Label)}
		if kind.Class == nounClass {
			kind.Role = Noun
		}
		l.kinds = append(l.kinds, kind)
		keys, values = append(keys, line.Words...), append(values, slices.Repeat([]int{i}, len(line.Words))...)
	}
	l.trie, err = text.NewTrie(keys, values)
	return l, err
}

var number = regexp.MustCompile("[0-9]+")

// AppendMention appends the token of a mention.
func AppendMention(tokens []Token, start, end int) []Token {
	return append(tokens, Token{start, end, Mention, mentionClass, mentionClass})
}

// Append appends the tokens of the characters from start up to end, which hold no mention.
func (l *List) Append(tokens []Token, n *text.Normalized, start, end int) []Token {
	runes, unlisted := n.Runes[:end], false
	for i := start; i < end; {
		t, listed := l.longest(runes, n.Types, i)
		if !listed {
			t = unlistedAt(runes, n.Types, i, tokens)
		}
		t.Spelling = Spell(runes[i:t.End])
		last := len(tokens) - 1
		switch {
		case unlisted && !listed && t.Class == nounClass && tokens[last].Class == nounClass:
			tokens[last].End, tokens[last].Spelling = t.End, Spell(runes[max(tokens[last].Start, t.End-2):t.End])
		case runes[i] != ' ' || last >= 0 && tokens[last].Role != Join && tokens[last].Role != Break && t.Role != Particle:
			tokens = append(tokens, t)
		}
		i, unlisted = t.End, !listed && runes[i] != ' '
	}
	return tokens
}

// Fold returns the one character that stands for all digits, all commas or all full stops.
func Fold(r rune) rune {
	switch {
	case '0' <= r && r <= '9':
		return '0'
	case r == ',':
		return '、'
	case r == '.':
		return '。'
	}
	return r
}

// Spell returns the key of some characters, as Fold sees them.
func Spell(runes []rune) (k learn.Key) {
	for _, r := range runes {
		k = k.With(learn.Key(Fold(r)))
	}
	return k
}

func isNumeral(r rune) bool {
	return '0' <= r && r <= '9' || r >= '一' && strings.ContainsRune("一二三四五六七八九十数", r)
}

func numberEnd(runes []rune, at int) int {
	for at < len(runes) && isNumeral(runes[at]) {
		at++
	}
	return at
}

// longest returns the longest listed term at a place, with any number read as 0.
func (l *List) longest(runes []rune, types []text.CharType, start int) (found Token, ok bool) {
	for _, numbers := range []bool{false, true} {
		node, hasNumeral := l.trie.Root(), false
		for i := start; i < len(runes); {
			r, next, steps := Fold(runes[i]), i+1, false
			if isNumeral(runes[i]) {
				if hasNumeral = true; numbers {
					r, next = '0', numberEnd(runes, i)
				}
			}
			if node, steps = l.trie.Step(node, l.trie.Code(r)); !steps {
				break
			}
			i = next
			if value, isKey := node.Value(); isKey && i > found.End && isWhole(types, start, i) {
				found, ok = l.kinds[value], true
				found.Start, found.End = start, i
			}
		}
		if !hasNumeral {
			break
		}
	}
	return found, ok
}

// isWhole is false for some of the letters or digits of a longer run.
func isWhole(types []text.CharType, start, end int) bool {
	within := func(gap int) bool {
		return gap > 0 && gap < len(types) && types[gap-1] == types[gap] && (types[gap] == text.Letter || types[gap] == text.Digit)
	}
	return !within(start) && !within(end)
}

// unlistedAt returns the token of a number or a character that no term starts with. A comma or a space
// joins a list after a noun, and ends a clause after anything but a noun or a particle.
func unlistedAt(runes []rune, types []text.CharType, at int, before []Token) Token {
	t := Token{Start: at, End: at + 1, Role: Noun, Class: nounClass}
	switch r := Fold(runes[at]); {
	case r == '、' || r == ' ':
		if t.Role, t.Class = Join, CommaClass; r == ' ' {
			t.Class = spaceClass
		}
		switch last := len(before) - 1; {
		case last < 0 || before[last].Role == Particle || before[last].Role == Break:
			t.Role = Particle
		case before[last].Role == Marker && !isListItem(before[last].Class), before[last].Role == Word:
			t.Role, t.Class = Break, pauseClass
		}
	case r == '0':
		t.End, t.Class = numberEnd(runes, at), numberClass
	case types[at] == text.Hiragana, types[at] == text.Symbol:
		t.Role, t.Class = Word, Spell(runes[at:at+1])
	}
	return t
}

var listItems = []learn.Key{learn.String("sign"), ThingClass, learn.String("whether"), learn.String("effect")}

// isListItem reports whether markers of a class are nouns that a list may hold, as in 感染徴候、出血の有無.
func isListItem(class learn.Key) bool { return slices.Contains(listItems, class) }

// InList reports whether a list of findings may run over the token.
func (t *Token) InList() bool { return t.Role >= Noun || t.Role == Join || isListItem(t.Class) }

var listEnds = []learn.Key{learn.String("etc"), learn.String("close")}

// EndsList reports whether the joiners of a class may be the last of a list, as など is.
func EndsList(class learn.Key) bool { return slices.Contains(listEnds, class) }

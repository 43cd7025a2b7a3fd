// Package cue reads the words around mentions by a grammar that users can extend:
// whether each is affirmed, of whom, when, and in which section of the note.
package cue

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

//go:embed cues.txt
var builtin string

// A Label is what a word of the grammar means.
type Label uint8

// The labels that a Mention reports. Models store those up to General.
const (
	None Label = iota
	Positive
	Negative
	Suspected
	General
	Patient
	Family
	Other
	Present
	Past

	pass
	verb
	adverbial
	join
	cause
	stop
	mark
)

var labelNames = []string{
	"", "positive", "negative", "suspected", "general", "patient", "family", "other", "present", "past",
	"pass", "verb", "adverbial", "join", "cause", "stop", "mark",
}

func (l Label) String() string { return labelNames[l] }

// Names returns the names of the labels from first to last.
func Names(first, last Label) []string { return labelNames[first : last+1 : last+1] }

func (l Label) isCertainty() bool { return Positive <= l && l <= General }
func (l Label) isSubject() bool   { return Patient <= l && l <= Other }
func (l Label) isTime() bool      { return l == Present || l == Past }

// A table is a section of the grammar. The first five are numbered as the certainty that they follow.
type table uint8

const (
	after table = iota
	_
	_
	_
	_
	before
	sentence
	reported
	within
	report
	sections
	tables
)

var tableNames = []string{
	"after", "after positive", "after negative", "after suspected", "after general",
	"before", "sentence", "reported", "within", "report", "sections",
}

func (t table) allows(l Label) bool {
	switch t {
	case after:
		return l != None
	case before, within:
		return l.isCertainty() || l.isSubject() || l.isTime()
	case sentence:
		return l.isSubject() || l.isTime()
	case report:
		return l == mark
	case reported:
		return l == Patient
	}
	return l.isCertainty() || l == pass || l == verb || l == stop
}

// A meaning is all the labels that a word has in one table.
type meaning struct {
	// step is a certainty, or one of the labels that steer the reading.
	step, subject, time Label
	// A particle such as と or に also has a step of its own.
	joins, adverbial bool
	// own, ownSubject and ownTime mark a certainty, a subject and a time from the user's file.
	own, ownSubject, ownTime bool
}

func (m *meaning) set(l Label, own bool) {
	switch {
	case l.isSubject():
		m.subject, m.ownSubject = l, own
	case l.isTime():
		m.time, m.ownTime = l, own
	case l == join:
		m.joins = true
	case l == adverbial:
		m.adverbial = true
	default:
		m.step, m.own = l, own
	}
}

type entry struct {
	in [sections]meaning
	// section is the name of the section that the word starts.
	section string
}

// A Grammar is the built-in rules and a user's. It is safe for concurrent use.
type Grammar struct {
	// trie holds every word, and those of [before] backwards.
	trie    *text.Trie
	entries []entry
	index   map[string]int
	// starts has a filter for each table.
	starts [sections]filter
}

// New compiles the built-in grammar with a user's rules, which may be empty. An
// error in those starts with its line number.
func New(rules string) (*Grammar, error) {
	g := &Grammar{index: make(map[string]int, 4096), entries: make([]entry, 0, 4096)}
	names, err := g.add(builtin, nil, false)
	if err != nil {
		return nil, err
	}
	if _, err := g.add(rules, names, true); err != nil {
		return nil, err
	}
	keys := make([]string, len(g.entries))
	for word, i := range g.index {
		keys[i] = word
	}
	g.trie, err = text.NewTrie(keys, nil)
	return g, err
}

func (g *Grammar) add(source string, given wordlist.Names, own bool) (wordlist.Names, error) {
	lines, names, err := wordlist.Parse(source, given)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		t, label, err := classify(line)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", line.Number, err)
		}
		for _, word := range line.Words {
			if t == before {
				runes := []rune(word)
				slices.Reverse(runes)
				word = string(runes)
			}
			if word == "" {
				continue
			}
			i, ok := g.index[word]
			if !ok {
				i, g.entries = len(g.entries), append(g.entries, entry{})
				g.index[word] = i
			}
			if t == sections {
				g.entries[i].section = line.Label
			} else {
				g.entries[i].in[t].set(label, own)
				g.starts[t].add(word)
			}
		}
	}
	return names, nil
}

func classify(line wordlist.Line) (table, Label, error) {
	t := after
	if line.Section != "" {
		i := slices.Index(tableNames, line.Section)
		if i < 0 {
			return 0, 0, fmt.Errorf("the line stands under the unknown heading [%s]; use one of [%s]", line.Section, strings.Join(tableNames, "], ["))
		}
		t = table(i)
	}
	if t == sections {
		if line.Label == "" {
			return 0, 0, fmt.Errorf("a line of [%s] starts with the section's name and a colon", tableNames[t])
		}
		return t, None, nil
	}
	var allowed []string
	for i, name := range labelNames {
		if !t.allows(Label(i)) {
			continue
		}
		if strings.EqualFold(name, line.Label) {
			return t, Label(i), nil
		}
		allowed = append(allowed, name)
	}
	return 0, 0, fmt.Errorf("a line of [%s] starts with a label and a colon; use one of %s", tableNames[t], strings.Join(allowed, ", "))
}

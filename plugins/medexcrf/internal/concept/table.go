// Package concept gives the name of a finding its concepts: the usual medical
// name whatever the wording, and each broader concept that it counts under.
package concept

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/spelling"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Row says something of a concept. Several rows may speak of one.
type Row struct {
	Concept string
	// Code is the concept's ICD-10 code, "" if the row does not say, or NoCode.
	Code              string
	Broader, Wordings []string
}

// NoCode is the Code of a row that takes a concept's code away.
const NoCode = "-"

// A Form says how a wording is matched.
type Form uint8

// The forms of wording, each with the way that a table writes it.
const (
	// Whole is a name, or the end of a longer one: 熱発.
	Whole Form = iota
	// Stem takes any inflection: 眠れな~.
	Stem
	// Ambiguous is often something else, and is never taken from the end of a longer name: ?DM.
	Ambiguous
	// Ending is only the end of a longer name: -痛.
	Ending
)

// ParseWording returns the spellings of a wording in normal form. In a phrase, が stands for は, も, の and no particle too.
func ParseWording(wording string) (spellings []string, form Form) {
	w := text.Normalize(wording)
	switch {
	case len(w) < 2:
	case w[0] == '?':
		w, form = strings.TrimSuffix(w[1:], "~"), Ambiguous
	case w[0] == '-':
		w, form = w[1:], Ending
	case w[len(w)-1] == '~':
		w, form = w[:len(w)-1], Stem
	}
	before, after, _ := strings.Cut(w, "が")
	// が is no particle in 胃がん, 痛がる or 上がる.
	if before == "" || after == "" || strings.IndexAny(after, "んらりるれっみ") == 0 {
		return []string{w}, form
	}
	spellings = []string{w, before + "は" + after, before + "も" + after}
	// Without its particle, 熱がで~ would be the 熱で of any sentence.
	if first, _ := utf8.DecodeRuneInString(after); text.TypeOf(first) != text.Hiragana || utf8.RuneCountInString(after) > 2 {
		spellings = append(spellings, before+"の"+after, before+after)
	}
	return spellings, form
}

//go:embed tables/*.tsv
var files embed.FS

// BuiltinRows returns the rows of the files in tables/.
var BuiltinRows = sync.OnceValues(func() (rows []Row, err error) {
	paths, err := fs.Glob(files, "tables/*.tsv")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		source, err := files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(string(source), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			cells := append(strings.Split(line, "\t"), "", "", "")
			if cells[0] == "" || len(cells) > 7 {
				return nil, fmt.Errorf("%s:%d: a row has a concept, its code, its broader concepts and its wordings", path, i+1)
			}
			rows = append(rows, Row{cells[0], cells[1], strings.Fields(cells[2]), strings.Fields(cells[3])})
		}
	}
	return rows, nil
})

type concept struct {
	name, code string
	broader    []*concept
	// ending is what the concept is called after a site, as 痛 is in 膝痛, or "" if that is its name.
	ending string
	// ownCode and ownBroader say that those are the user's.
	ownCode, ownBroader bool
}

type wording struct {
	*concept
	form Form
}

// A Table is safe for concurrent use.
type Table struct {
	concepts map[string]*concept
	// wordings is keyed by folded spellings. The stems are apart, since 痛 is both a stem and an ending.
	wordings, stems map[string]wording
}

// New returns the built-in table with a user's rows. Their wordings, codes and broader concepts stand in place of ours.
func New(own []Row) (*Table, error) {
	builtin, err := BuiltinRows()
	if err != nil {
		return nil, err
	}
	t := &Table{make(map[string]*concept, len(builtin)), make(map[string]wording, 6*len(builtin)), make(map[string]wording, 2*len(builtin))}
	// Of two meanings of a wording the first stands, so the user's go in first, and each concept's name before any wording.
	for _, rows := range [][]Row{own, builtin} {
		for _, row := range rows {
			t.addWording(t.named(row.Concept), row.Concept)
		}
		for _, row := range rows {
			for _, w := range row.Wordings {
				t.addWording(t.concepts[row.Concept], w)
			}
		}
	}
	for _, row := range builtin {
		t.describe(row, false)
	}
	for _, row := range own {
		t.describe(row, true)
	}
	return t, nil
}

func (t *Table) named(name string) *concept {
	if t.concepts[name] == nil {
		t.concepts[name] = &concept{name: name}
	}
	return t.concepts[name]
}

func (t *Table) addWording(c *concept, written string) {
	spellings, form := ParseWording(written)
	into := t.wordings
	if form == Stem {
		into = t.stems
	} else if form == Ending && c.ending == "" {
		c.ending = spellings[0]
	}
	for _, s := range spellings {
		key := spelling.Fold(s)
		if old, ok := into[key]; !ok || form == Ending && old.concept == c {
			into[key] = wording{c, form}
		}
	}
}

func (t *Table) describe(row Row, own bool) {
	c := t.concepts[row.Concept]
	if row.Code != "" {
		c.code, c.ownCode = strings.TrimPrefix(row.Code, NoCode), own
	}
	if own && len(row.Broader) > 0 && !c.ownBroader {
		c.broader, c.ownBroader = nil, true
	}
	for _, name := range row.Broader {
		c.broader = append(c.broader, t.named(name))
	}
}

// appendNames appends the concept and all that are broader, the nearest first, unless names has them.
func (c *concept) appendNames(names []string) []string {
	for queue := append(make([]*concept, 0, 8), c); len(queue) > 0; queue = queue[1:] {
		if !slices.Contains(names, queue[0].name) {
			names, queue = append(names, queue[0].name), append(queue, queue[0].broader...)
		}
	}
	return names
}

// Wordings returns the concepts and wordings of some rows, to be looked for in a text.
func Wordings(rows []Row) (spelling.Names, error) {
	var names []string
	for _, row := range rows {
		for _, w := range append([]string{row.Concept}, row.Wordings...) {
			if spellings, form := ParseWording(w); form == Whole || form == Stem {
				names = append(names, spellings...)
			}
		}
	}
	return spelling.NewNames(names)
}

// Package icd looks names of findings up in the user's dictionary of ICD-10 codes.
package icd

import (
	"slices"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/spelling"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An Entry is a row of a dictionary. Code is "" for a surface that is listed as having none.
type Entry struct{ Surface, Code, Name string }

// A Result is a name's code, its standard name and how it was matched, or all empty.
type Result struct {
	Code, Name, Match string
	// Uncoded says that the dictionary lists the name as having no code.
	Uncoded bool
}

// Approximate is the Match of a name that is only near a listed one.
const Approximate = "approximate"

// longestName is the most bytes of a name that is looked up at all.
const longestName = 200

// A Dictionary is safe for concurrent use.
type Dictionary struct {
	entries []Entry
	// exact finds an entry by its surface as written, and spelled by any spelling of it.
	exact, spelled map[string]int32
	// Names holds the surfaces that have a code.
	spelling.Names
	similar func() *neighbours
}

// ambiguous stands in spelled for spellings whose codes differ.
const ambiguous = -1

// New builds a dictionary. Of two entries for one surface, the first with a code stands.
func New(entries []Entry) (*Dictionary, error) {
	d := &Dictionary{entries: entries, exact: make(map[string]int32, len(entries)), spelled: make(map[string]int32, len(entries))}
	var coded []string
	add := func(surface string, i int32, isSurface bool) {
		if surface == "" || len(surface) > longestName {
			return
		}
		if old, ok := d.exact[surface]; ok && (entries[old].Code != "" || !isSurface) {
			return
		}
		d.exact[surface] = i
		normal := text.Normalize(surface)
		key := spelling.Fold(normal)
		switch old, ok := d.spelled[key]; {
		case !ok, old != ambiguous && entries[old].Code == "":
			d.spelled[key] = i
		case old != ambiguous && isSurface && entries[i].Code != "" && category(entries[old].Code) != category(entries[i].Code):
			d.spelled[key] = ambiguous
		}
		if entries[i].Code != "" {
			coded = append(coded, normal)
		}
	}
	for i, e := range entries {
		add(e.Surface, int32(i), true)
	}
	for i, e := range entries {
		// Several names or codes in one row do not say which goes with which.
		if e.Code != "" && !strings.ContainsAny(e.Name+e.Code, ",，;") {
			add(e.Name, int32(i), false)
		}
	}
	d.similar = sync.OnceValue(func() *neighbours { return newNeighbours(d) })
	var err error
	d.Names, err = spelling.NewNames(coded)
	return d, err
}

// category returns the first three characters of a code, which name the disease without its detail.
func category(code string) string { return code[:min(3, len(code))] }

func (d *Dictionary) categoryOf(i int32) string {
	if i == ambiguous {
		return ""
	}
	return category(d.entries[i].Code)
}

// Indivisible reports whether a listed name that holds several, such as 網膜症・糖尿病, has other codes than they have apart.
func (d *Dictionary) Indivisible(name []rune) bool {
	whole := d.Lookup(string(name), "").Code
	var categories []string
	for _, part := range strings.FieldsFunc(string(name), func(r rune) bool { return r == '・' || r == '、' }) {
		categories = append(categories, category(d.Lookup(part, "").Code))
	}
	return slices.ContainsFunc(strings.Split(whole, ","), func(code string) bool { return !slices.Contains(categories, category(code)) }) ||
		slices.ContainsFunc(categories, func(c string) bool { return c == "" || !strings.Contains(whole, c) })
}

// Has reports whether the dictionary has a code for a name in some spelling.
func (d *Dictionary) Has(name string) bool {
	i, ok := d.spelled[spelling.Fold(text.Normalize(name))]
	return ok && (i == ambiguous || d.entries[i].Code != "")
}

func (d *Dictionary) result(i int32, match string) Result {
	if i == ambiguous || d.entries[i].Code == "" {
		return Result{Uncoded: i != ambiguous && (match == "exact" || match == "spelling")}
	}
	return Result{Code: d.entries[i].Code, Name: d.entries[i].Name, Match: match}
}

// Lookup codes a name. Term, if not empty, is the medical term for a name in everyday words.
// A name that the dictionary lists without a code gets none by any looser match.
func (d *Dictionary) Lookup(name, term string) Result {
	if len(name) > longestName {
		return Result{}
	}
	if i, ok := d.exact[name]; ok && (d.entries[i].Code != "" || term == "") {
		return d.result(i, "exact")
	}
	key := spelling.Fold(text.Normalize(name))
	if i, ok := d.spelled[key]; ok && (term == "" || d.result(i, "").Code != "") {
		return d.result(i, "spelling")
	}
	if term != "" {
		if i, ok := d.spelled[spelling.Fold(term)]; ok {
			return d.result(i, "synonym")
		}
		return Result{}
	}
	for bare := key; ; {
		// 腹部の痛み is 腹部痛, and 肝機能の低下 is 肝機能低下.
		if i, ok := d.spelled[tighten.Replace(bare)]; ok {
			return d.result(i, "modifier")
		}
		shorter := spelling.TrimModifier(bare)
		if shorter == bare || shorter == "" {
			return d.result(d.similar().nearest(bare), Approximate)
		}
		if i, ok := d.spelled[shorter]; ok {
			return d.result(i, "modifier")
		}
		bare = shorter
	}
}

var tighten = strings.NewReplacer("の痛み", "痛", "の", "")

// Package formulary knows drugs by name: those of the price list, the abbreviations and slang of the ward, and a user's own.
package formulary

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Kind says how surely a name is a drug's.
type Kind string

// The kinds of name.
const (
	// Medicine is a name that is hardly used for anything else.
	Medicine Kind = "medicine"
	// Substance is also something in the body, in food or on the ward, such as potassium.
	Substance Kind = "substance"
	// Group names a class of drugs or a regimen, and no ingredient.
	Group Kind = "group"
)

// An Entry is a name with what it stands for.
type Entry struct {
	Name    string
	Generic []string
	Class   string
	Kind    Kind
}

var (
	//go:embed classes.tsv
	classTable string
	//go:embed ward.tsv
	wardTable string
)

// classNames gives the name of each therapeutic class by its three digits.
var classNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for row := range note.Rows(classTable) {
		names[row[0]] = row[1]
	}
	return names
})

func (p Product) class() string {
	code := cmp.Or(p.Code, p.Class)
	if named, ok := classNames()[code[:min(3, len(code))]]; ok && (p.Class == "" || strings.Trim(p.Class, "0123456789") == "") {
		return named
	}
	return p.Class
}

// kind takes a short name for a substance if it is an everyday word, a crude drug or an excipient, such as 肝臓 or ゴマ.
func (p Product) kind(name string) Kind {
	length := utf8.RuneCountInString(name)
	isCrude := strings.HasPrefix(p.Code, "51") || strings.HasPrefix(p.Code, "7")
	if isCrude && length < 5 || length < 4 && !isKatakana(name) && !strings.HasPrefix(p.Code, "52") {
		return Substance
	}
	return Medicine
}

func isKatakana(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return text.TypeOf(r) != text.Katakana })
}

// Entries returns the names that people call the products by: their ingredients, and their own names without form and strength.
// Where products that differ share a name, it stands for those whose name is nearest to it, then for those that are swallowed
// or injected, and then for the commonest.
func Entries(products []Product) []Entry {
	type choice struct {
		Entry
		distance, count int
	}
	choices := map[string][]choice{}
	add := func(e Entry, distance int) {
		key := Fold(e.Name)
		at := slices.IndexFunc(choices[key], func(c choice) bool {
			return c.distance == distance && c.Class == e.Class && slices.Equal(c.Generic, e.Generic)
		})
		if at < 0 {
			at, choices[key] = len(choices[key]), append(choices[key], choice{Entry: e, distance: distance})
		}
		choices[key][at].count++
	}
	for _, p := range products {
		// The price list numbers what is put on the skin or in the eye from 700.
		external := 0
		if len(p.Code) > 4 && p.Code[4] >= '7' {
			external = 1
		}
		generic := Ingredients(p.Ingredients)
		for _, name := range generic {
			// An ingredient has the class of the products that hold it alone, if there are any. The parts of a mixture may be such as 糖.
			if len(generic) == 1 {
				add(Entry{name, generic, p.class(), p.kind(name)}, external)
			} else if utf8.RuneCountInString(name) >= 5 {
				add(Entry{name, []string{name}, p.class(), p.kind(name)}, 20+external)
			}
		}
		for i, name := range shortNames(p.Name) {
			add(Entry{name, generic, p.class(), p.kind(name)}, 2*(1+i)+external)
		}
	}
	var entries []Entry
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		best := slices.MinFunc(choices[key], func(a, b choice) int { return cmp.Or(a.distance-b.distance, b.count-a.count) })
		if key != "" {
			entries = append(entries, best.Entry)
		}
	}
	return entries
}

// A Formulary finds the names of drugs in a note. It is safe for concurrent use.
type Formulary struct {
	entries []Entry
	places  map[string]int // of entries, by folded name
	trie    *text.Trie
	// misspelt gives the entry for each long name in katakana with one character left out.
	misspelt func() map[string]int
}

// New returns the formulary of a model's entries, the ward's words and a user's products. The later override the earlier.
func New(known []Entry, own []Product) (*Formulary, error) {
	f := &Formulary{places: make(map[string]int, 2*len(known))}
	for _, e := range known {
		f.put(e)
	}
	for row := range note.Rows(wardTable) {
		for name := range strings.FieldsSeq(row[2]) {
			f.put(f.wardEntry(Kind(row[0]), row[1], name))
		}
	}
	for _, e := range Entries(own) {
		old, isKnown := f.lookup(e.Name)
		if e.Kind = cmp.Or(old.Kind, Medicine); isKnown && e.Generic == nil {
			e.Generic, e.Class = old.Generic, cmp.Or(e.Class, old.Class)
		}
		f.put(f.resolve(e))
	}
	keys := make([]string, len(f.entries))
	for key, at := range f.places {
		keys[at] = key
	}
	f.misspelt = sync.OnceValue(func() map[string]int { return misspellings(keys, f.entries) })
	var err error
	f.trie, err = text.NewTrie(keys, nil)
	return f, err
}

// wardEntry returns the entry of a name in ward.tsv, which stands for a class or for ingredients.
func (f *Formulary) wardEntry(kind Kind, meaning, name string) Entry {
	e := Entry{Name: name, Kind: kind}
	switch {
	case kind == Group:
		e.Class = classNames()[meaning]
	case meaning == "=":
		known, _ := f.lookup(name)
		e.Generic, e.Class = []string{name}, known.Class
	default:
		e.Generic = strings.Split(meaning, "/")
		return f.resolve(e)
	}
	return e
}

// resolve lets an entry give a known drug's name for its ingredient, and takes a missing class from that drug.
func (f *Formulary) resolve(e Entry) Entry {
	var generic []string
	for _, name := range e.Generic {
		known, ok := f.lookup(name)
		if !ok || known.Generic == nil {
			known.Generic = []string{name}
		}
		generic, e.Class = append(generic, known.Generic...), cmp.Or(e.Class, known.Class)
	}
	e.Generic = generic
	return e
}

func (f *Formulary) put(e Entry) {
	key := Fold(e.Name)
	if at, ok := f.places[key]; ok {
		f.entries[at] = e
		return
	}
	f.places[key], f.entries = len(f.entries), append(f.entries, e)
}

func (f *Formulary) lookup(name string) (Entry, bool) {
	if at, ok := f.places[Fold(name)]; ok {
		return f.entries[at], true
	}
	return Entry{}, false
}

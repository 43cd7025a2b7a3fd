package count

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// What a table has in place of a date that cannot be read, and of a name in the row of a group's failed documents.
const (
	Unreadable = "(unreadable date)"
	Failed     = "(failed)"
)

// A Query says what to count.
type Query struct {
	// Layer is the layer to count, with the attributes and roles that it may have.
	Layer sdk.LayerSpec
	// By lists what to group by: columns of the input or, where it has none of that name, attributes or roles of the layer.
	By []Column
	// Per is the column whose distinct values are counted, or "".
	Per string
	// IDColumn names the column that the documents' ids came from, if any. "id" always stands for them too.
	IDColumn string
	// Only, if not empty, lists the names to show. Each then has a row in every group. Words that
	// are no name, such as a drug's brand, stand for the name that they count under.
	Only []string
	// Where replaces, for each of its attributes, the values that count by default.
	Where map[string][]string
}

// A Tally counts documents as they come. It keeps none of them.
type Tally struct {
	query  Query
	schema *sdk.Schema
	filter Filter
	// ofSpans says which of By are attributes or roles. The first document that has not failed settles it.
	ofSpans []bool
	settled bool
	only    map[string]string // the names of Only, by their folded spelling
	groups  map[string]*group
	people  map[string]int32 // numbers the values of Per

	documents         int
	columnsSeen       map[string]bool
	unreadable, noPer remark
	// isName has the items of Only that some span counts under, and wordings what a span with an item's words counts under.
	isName   map[string]bool
	wordings map[string]string
}

// A group is the documents that agree in the columns of By.
type group struct {
	values      []string
	all, failed counter
	rows        map[string]*row
}

type row struct {
	// values has one for each of By, then the name, then one for each attribute beside it.
	values []string
	counter
}

type counter struct {
	mentions, documents int
	last                int // the number of the last document that was counted
	people              map[int32]struct{}
}

func (c *counter) add(document int, person int32) {
	c.mentions++
	if c.last == document {
		return
	}
	c.last = document
	c.documents++
	if person != nobody {
		if c.people == nil {
			c.people = map[int32]struct{}{}
		}
		c.people[person] = struct{}{}
	}
}

const nobody = -1

// A remark counts the documents that have some fault, and remembers the first.
type remark struct{ count, first int }

func (r *remark) add(document int) { r.count, r.first = r.count+1, cmp.Or(r.first, document) }

// NewTally returns an empty tally, or an error if the query asks for what the layer cannot have.
func NewTally(q Query) (*Tally, error) {
	t := &Tally{
		query: q, schema: layers.Schema(q.Layer), only: map[string]string{}, groups: map[string]*group{},
		people: map[string]int32{}, columnsSeen: map[string]bool{}, isName: map[string]bool{}, wordings: map[string]string{},
	}
	t.query.Only, t.ofSpans = keys(q.Only...), make([]bool, len(q.By))
	for _, name := range t.query.Only {
		t.only[table.Fold(name)] = name
	}
	for _, attribute := range slices.Sorted(maps.Keys(q.Where)) {
		if !t.hasAttribute(attribute) {
			return nil, fmt.Errorf("--where: the layer %q has no attribute %q; it has: %s", q.Layer.Name, attribute, t.attributeNames())
		}
		allowed := t.schema.Values[attribute]
		for _, value := range keys(q.Where[attribute]...) {
			if len(allowed) > 0 && value != Any && !slices.Contains(keys(allowed...), value) {
				return nil, fmt.Errorf("--where: %s cannot be %q; it takes %s, or %s for any", attribute, value, strings.Join(allowed, ", "), Any)
			}
		}
	}
	return t, nil
}

func (t *Tally) hasAttribute(name string) bool {
	_, ok := t.query.Layer.Attribute(name)
	return ok
}

func (t *Tally) attributeNames() string {
	var names []string
	for _, a := range t.query.Layer.Attributes {
		names = append(names, a.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (t *Tally) isRole(name string) bool {
	return slices.Contains(t.query.Layer.Roles, name) || t.schema.Targets[name] != ""
}

// settle tells columns from attributes. Grouping by an attribute shows all of its values, unless Where chooses some.
func (t *Tally) settle(first *sdk.Document) {
	where := map[string][]string{}
	for i, by := range t.query.By {
		if _, isColumn := Cell(first, by.Name); !isColumn && by.Period == "" && (t.hasAttribute(by.Name) || t.isRole(by.Name)) {
			t.ofSpans[i], where[by.Name] = true, []string{Any}
		}
	}
	maps.Copy(where, t.query.Where)
	t.filter, t.settled = NewFilter(t.schema, where), true
}

// Add counts a document. One that failed is counted apart, and is in no denominator.
func (t *Tally) Add(d *sdk.Document) {
	if t.documents++; !t.settled && d.Error == "" {
		t.settle(d)
	}
	g, person := t.group(d), t.person(d)
	if d.Error != "" {
		g.failed.add(t.documents, person)
		return
	}
	g.all.add(t.documents, person)
	targets := NewTargets(d)
	for m := range Mentions(d, t.query.Layer.Name) {
		if m.Names = t.asAsked(m); !t.filter.Passes(m) {
			continue
		}
		for _, values := range combinations(t.choices(g, m, targets)) {
			g.row(values).add(t.documents, person)
		}
	}
}

func (t *Tally) cell(d *sdk.Document, column string) string {
	value, ok := Cell(d, column)
	if !ok && slices.Contains([]string{"id", table.Fold(t.query.IDColumn)}, table.Fold(column)) {
		value, ok = Key(d.ID), true
	}
	t.columnsSeen[column] = t.columnsSeen[column] || ok
	return value
}

func (t *Tally) group(d *sdk.Document) *group {
	values := make([]string, len(t.query.By))
	for i, by := range t.query.By {
		if t.ofSpans[i] {
			continue
		}
		if values[i] = t.cell(d, by.Name); by.Period == "" {
			continue
		}
		date, isDate := ParseDate(values[i])
		period, fits := date.Cut(by.Period)
		if values[i] = period; !isDate || !fits {
			values[i] = Unreadable
			t.unreadable.add(t.documents)
		}
	}
	key := strings.Join(values, "\x00")
	if t.groups[key] == nil {
		t.groups[key] = &group{values: clone(values), rows: map[string]*row{}}
	}
	return t.groups[key]
}

func (g *group) row(values []string) *row {
	key := strings.Join(values, "\x00")
	if g.rows[key] == nil {
		g.rows[key] = &row{values: clone(values)}
	}
	return g.rows[key]
}

// clone copies values that may be parts of a whole batch's text.
func clone(values []string) []string {
	for i, value := range values {
		values[i] = strings.Clone(value)
	}
	return values
}

func (t *Tally) person(d *sdk.Document) int32 {
	if t.query.Per == "" {
		return nobody
	}
	value := t.cell(d, t.query.Per)
	if value == "" {
		t.noPer.add(t.documents)
		return nobody
	}
	if _, ok := t.people[value]; !ok {
		t.people[strings.Clone(value)] = int32(len(t.people))
	}
	return t.people[value]
}

// choices returns a mention's values for each place of a row. It counts in every row that they combine to.
func (t *Tally) choices(g *group, m Mention, targets *Targets) [][]string {
	orNone := func(values []string) []string {
		if len(values) == 0 {
			return []string{""}
		}
		return values
	}
	var choices [][]string
	for i, by := range t.query.By {
		switch {
		case !t.ofSpans[i]:
			choices = append(choices, g.values[i:i+1])
		case t.hasAttribute(by.Name):
			choices = append(choices, orNone(t.filter.Values(m, by.Name)))
		default:
			choices = append(choices, targets.Names(m, by.Name))
		}
	}
	choices = append(choices, m.Names)
	for _, attribute := range t.beside() {
		choices = append(choices, orNone(Values(m.Span, m.Layer, attribute)))
	}
	return choices
}

// beside returns the schema's attributes that stand beside the name, but for those that are grouped by.
func (t *Tally) beside() []string {
	return slices.DeleteFunc(slices.Clone(t.schema.Count.Beside), func(attribute string) bool {
		return slices.Contains(t.query.By, Column{Name: attribute})
	})
}

// asAsked returns a mention's names, with those of Only as the query spells them. The others count too,
// since only the whole input shows which of them an item of Only stands for.
func (t *Tally) asAsked(m Mention) []string {
	if len(t.only) == 0 {
		return m.Names
	}
	var names []string
	for _, name := range m.Names {
		if asked, ok := t.only[table.Fold(name)]; ok {
			name, t.isName[asked] = asked, true
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if asked, ok := t.only[table.Fold(m.Text())]; ok && t.wordings[asked] == "" {
		t.wordings[asked] = strings.Clone(names[0])
	}
	return names
}

func combinations(choices [][]string) [][]string {
	combined := [][]string{nil}
	for _, values := range choices {
		var longer [][]string
		for _, start := range combined {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(start), value))
			}
		}
		combined = longer
	}
	return combined
}

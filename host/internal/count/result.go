package count

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A Table is what a tally has counted.
type Table struct {
	// Columns names the values of a row, and then its counts.
	Columns []string
	Rows    []Row
	// Notes tells what was counted apart or not at all.
	Notes []string
}

// A Row has the values of the groups, the name and those beside it; and then mentions, documents and
// all_documents, with distinct and all_distinct if the query has Per.
type Row struct {
	Values []string
	Counts []int
}

// Table returns the counts in the order of their groups. Within a group the names are in the order
// of Only, or else the commonest first. Its error names a column that no document had.
func (t *Tally) Table() (Table, error) {
	var result Table
	for i, by := range t.query.By {
		if t.settled && !t.ofSpans[i] && !t.columnsSeen[by.Name] {
			return Table{}, fmt.Errorf("--by: the input has no column %q to group by, and the layer %q has no such attribute or role; "+
				"a date column may end in :day, :week, :month or :year", by.Name, t.query.Layer.Name)
		}
		result.Columns = append(result.Columns, by.Name)
	}
	result.Columns = slices.Concat(result.Columns, []string{"name"}, t.beside(), []string{"mentions", "documents", "all_documents"})
	if per := t.query.Per; per != "" {
		if t.settled && !t.columnsSeen[per] {
			return Table{}, fmt.Errorf("--per: the input has no column %q", per)
		}
		result.Columns = append(result.Columns, "distinct", "all_distinct")
	}

	// Ward 2 comes before ward 10, and the dates that were not read come last.
	natural := collate.New(language.Japanese, collate.Numeric)
	compare := func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), natural.CompareString(a, b), cmp.Compare(a, b))
	}
	only := t.shown()
	for _, g := range slices.SortedFunc(maps.Values(t.groups), func(a, b *group) int { return slices.CompareFunc(a.values, b.values, compare) }) {
		for _, r := range t.rows(g, only) {
			counts := []int{r.mentions, r.documents, g.all.documents}
			if t.query.Per != "" {
				counts = append(counts, len(r.people), len(g.all.people))
			}
			result.Rows = append(result.Rows, Row{r.values, counts})
		}
	}
	result.Notes = t.notes()
	return result, nil
}

func rank(value string) int {
	if value == Unreadable {
		return 1
	}
	return 0
}

func (t *Tally) name(r *row) string { return r.values[len(t.query.By)] }

// shown returns the names that the items of Only stand for.
func (t *Tally) shown() (names []string) {
	for _, name := range t.query.Only {
		if !t.isName[name] {
			name = cmp.Or(t.wordings[name], name)
		}
		names = append(names, name)
	}
	return keys(names...)
}

// rows returns a group's rows in order: with one of zeros for each name of only that it lacks, and last one for its failed documents.
func (t *Tally) rows(g *group, only []string) []*row {
	named := func(name string, c counter) *row {
		return &row{slices.Concat(g.values, []string{name}, make([]string, len(t.beside()))), c}
	}
	rows := slices.Collect(maps.Values(g.rows))
	rows = slices.DeleteFunc(rows, func(r *row) bool { return only != nil && !slices.Contains(only, t.name(r)) })
	for _, name := range only {
		if !slices.ContainsFunc(rows, func(r *row) bool { return t.name(r) == name }) {
			rows = append(rows, named(name, counter{}))
		}
	}
	slices.SortFunc(rows, func(a, b *row) int {
		return cmp.Or(
			cmp.Compare(slices.Index(only, t.name(a)), slices.Index(only, t.name(b))),
			cmp.Compare(b.documents, a.documents), cmp.Compare(b.mentions, a.mentions), slices.Compare(a.values, b.values))
	})
	if g.failed.documents > 0 {
		rows = append(rows, named(Failed, counter{documents: g.failed.documents, people: g.failed.people}))
	}
	return rows
}

func (t *Tally) notes() []string {
	var notes []string
	if r := t.unreadable; r.count > 0 {
		notes = append(notes, fmt.Sprintf("dates that are missing or cannot be read, counted apart as %s: %d (the first in document %d); "+
			"write the year first, as in 2025/1/3", Unreadable, r.count, r.first))
	}
	if r := t.noPer; r.count > 0 {
		notes = append(notes, fmt.Sprintf("documents with no %s, left out of distinct and all_distinct: %d (the first is document %d)", t.query.Per, r.count, r.first))
	}
	for _, name := range t.query.Only {
		switch usual, isWording := t.wordings[name]; {
		case t.isName[name]:
		case isWording:
			notes = append(notes, fmt.Sprintf("--only: %s counts under %s, so the table has that name, with all its wordings", name, usual))
		default:
			notes = append(notes, fmt.Sprintf("--only: nothing counts under %s; leave out --only to see the names that there are", name))
		}
	}
	return notes
}

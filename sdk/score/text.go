package score

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// readingOrder lists metrics as people read them. An entry that ends in a space stands for all others that start with it.
var readingOrder = []string{
	"sentences", "words", "pos", "subpos", "inflection", "lemma", "reading", "tokens ", "upos", "xpos", "uas", "las",
	"phrases", "phrases ", "dependencies", "predicates", "predicates ",
	"pas", "pas dep", "pas dep ga", "pas dep wo", "pas dep ni", "pas zero", "pas zero ga", "pas zero wo", "pas zero ni", "pas inter",
	"pas other", "pas other ", "implied ga",
	"findings", "findings P", "findings N", "findings with certainty", "findings with ", "findings links", "findings links ",
	"findings by overlap", "findings in context", "has now", "notes by concept",
	"drugs", "drugs with ingredient", "drugs not given", "reactions", "drugs ", "measurements", "measurements ",
	"entities", "entities with ", "entities by ", "entities links", "entities links ", "entities ",
}

// Ordered returns the names of the table's metrics: the common layers' in the order that people read them, then the others by name.
func (t Table) Ordered() []string {
	rank := func(metric string) int {
		if i := slices.Index(readingOrder, metric); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(readingOrder, func(start string) bool { return strings.HasSuffix(start, " ") && strings.HasPrefix(metric, start) }); i >= 0 {
			return i
		}
		return len(readingOrder)
	}
	metrics := t.Metrics()
	slices.SortStableFunc(metrics, func(a, b string) int { return rank(a) - rank(b) })
	return metrics
}

// Column returns a function that pads a name to the width, on a terminal, of a column that holds these metrics.
func Column(metrics []string) func(name string) string {
	cells := func(name string) (n int) {
		for _, r := range name {
			if n++; width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth {
				n++
			}
		}
		return n
	}
	widest := 26
	for _, metric := range metrics {
		widest = max(widest, cells(metric)+1)
	}
	return func(name string) string { return name + strings.Repeat(" ", max(0, widest-cells(name))) }
}

// WriteText writes a line for each metric, as `kaiseki eval` does.
func (t Table) WriteText(w io.Writer) error {
	var out strings.Builder
	pad := Column(t.Metrics())
	fmt.Fprintf(&out, "%s%7s%7s%7s%8s\n", pad(""), "P", "R", "F1", "gold")
	for _, metric := range t.Ordered() {
		c := t[metric]
		fmt.Fprintf(&out, "%s%7.2f%7.2f%7.2f%8d\n", pad(metric), c.Precision(), c.Recall(), c.F1(), c.Gold)
	}
	if _, ok := t["pas"]; ok {
		t.writeCases(&out, pad)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeCases lays the pas figures out as papers on the task do: a row for each kind, a column for each case.
func (t Table) writeCases(out io.Writer, pad func(string) string) {
	fmt.Fprint(out, "\n", pad("F1 by case"))
	for _, role := range coreRoles {
		fmt.Fprintf(out, "%7s", role)
	}
	fmt.Fprintf(out, "%8s\n", "all")
	for _, kinds := range [][]string{{"dep"}, {"zero"}, {"dep", "zero"}} {
		fmt.Fprint(out, pad(strings.Join(kinds, " and ")))
		var row Counts
		for _, role := range coreRoles {
			var cell Counts
			for _, kind := range kinds {
				cell = cell.Plus(t["pas "+kind+" "+role])
			}
			row = row.Plus(cell)
			fmt.Fprintf(out, "%7s", f1OrDash(cell))
		}
		fmt.Fprintf(out, "%8s\n", f1OrDash(row))
	}
}

func f1OrDash(c Counts) string {
	if c == (Counts{}) {
		return "-"
	}
	return fmt.Sprintf("%.2f", c.F1())
}

package evaluate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

var readingOrder = []string{
	"sentences", "words", "pos", "subpos", "inflection", "lemma", "reading", "phrases", "dependencies", "predicates",
	"pas", "pas dep", "pas dep ga", "pas dep wo", "pas dep ni", "pas zero", "pas zero ga", "pas zero wo", "pas zero ni", "pas inter",
	"findings", "findings P", "findings N", "findings with certainty",
}

// ordered lists a table's metrics: the built-in layers' in reading order, then the others by name.
func ordered(table score.Table) []string {
	rank := func(metric string) int { return cmp.Or(1+slices.Index(readingOrder, metric), 1+len(readingOrder)) }
	metrics := table.Metrics()
	slices.SortStableFunc(metrics, func(a, b string) int { return rank(a) - rank(b) })
	return metrics
}

func nameWidth(metrics []string) int {
	width := 26
	for _, metric := range metrics {
		width = max(width, len(metric)+1)
	}
	return width
}

// WriteText writes the figures as tables.
func (r *Result) WriteText(w io.Writer) error {
	var out strings.Builder
	metrics := ordered(r.Total)
	width := nameWidth(metrics)
	fmt.Fprintf(&out, "%*s%7s%7s%7s%8s\n", width, "", "P", "R", "F1", "gold")
	for _, metric := range metrics {
		c := r.Total[metric]
		fmt.Fprintf(&out, "%-*s%7.2f%7.2f%7.2f%8d\n", width, metric, c.Precision(), c.Recall(), c.F1(), c.Gold)
	}
	if _, ok := r.Total["pas"]; ok {
		r.writeCases(&out, width)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeCases lays the pas figures out as papers on the task do: a row for each kind, a column for each case.
func (r *Result) writeCases(out io.Writer, width int) {
	fmt.Fprintf(out, "\n%-*s%7s%7s%7s%8s\n", width, "F1 by case", "ga", "wo", "ni", "all")
	for _, kinds := range [][]string{{"dep"}, {"zero"}, {"dep", "zero"}} {
		fmt.Fprintf(out, "%-*s", width, strings.Join(kinds, " and "))
		var row score.Counts
		for _, role := range []string{"ga", "wo", "ni"} {
			var cell score.Counts
			for _, kind := range kinds {
				cell = cell.Plus(r.Total["pas "+kind+" "+role])
			}
			row = row.Plus(cell)
			fmt.Fprintf(out, "%7s", f1OrDash(cell))
		}
		fmt.Fprintf(out, "%8s\n", f1OrDash(row))
	}
}

func f1OrDash(c score.Counts) string {
	if c == (score.Counts{}) {
		return "-"
	}
	return fmt.Sprintf("%.2f", c.F1())
}

// WriteJSON writes the figures, unrounded, with their counts.
func (r *Result) WriteJSON(w io.Writer) error {
	type figures struct {
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
		Right     int     `json:"right"`
		Gold      int     `json:"gold"`
		System    int     `json:"system"`
	}
	metrics := map[string]figures{}
	for metric, c := range r.Total {
		metrics[metric] = figures{c.Precision(), c.Recall(), c.F1(), c.Right, c.Gold, c.System}
	}
	return writeJSON(w, struct {
		Pipeline  string             `json:"pipeline"`
		Documents int                `json:"documents"`
		Failed    int                `json:"failed"`
		Metrics   map[string]figures `json:"metrics"`
		Notices   []string           `json:"notices,omitempty"`
	}{r.Pipeline, len(r.documents), len(r.Failures), metrics, r.Notices})
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

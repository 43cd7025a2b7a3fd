package evaluate

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// fewestDocuments is the least that a verdict is given on. The bootstrap of one document has no spread at all.
const fewestDocuments = 10

// A Comparison is two sides' results on the same documents.
type Comparison struct {
	A         Side                  `json:"a"`
	B         Side                  `json:"b"`
	Documents int                   `json:"documents"`
	Resamples int                   `json:"resamples"`
	Metrics   map[string]Difference `json:"metrics"`
	Notices   []string              `json:"notices,omitempty"`

	order []string
}

// A Side is one pipeline, run once with each of its models.
type Side struct {
	Name string `json:"name"`
	// Failed counts the documents that failed, over all models.
	Failed              int     `json:"failed"`
	Models              int     `json:"models"`
	CharactersPerSecond float64 `json:"characters_per_second"`
}

// A Difference is one metric's F1 on each side, as the mean over that side's models.
type Difference struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
	// Difference is B less A, and Low and High are the ends of its 95% interval.
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	// Better is "a" or "b" when the interval leaves out zero, and otherwise "".
	Better string `json:"better"`
	// EachA and EachB hold the F1 of each model.
	EachA []float64 `json:"each_a"`
	EachB []float64 `json:"each_b"`
}

// Compare sets the results of side B's models against those of side A's, all on the same gold documents.
func Compare(nameA string, a []*Result, nameB string, b []*Result) (*Comparison, error) {
	c := &Comparison{A: side(nameA, a), B: side(nameB, b), Documents: len(a[0].documents), Resamples: resamples, Metrics: map[string]Difference{}}
	all := slices.Concat(a, b)
	c.order = slices.DeleteFunc(a[0].Total.Ordered(), func(metric string) bool {
		return slices.ContainsFunc(all, func(r *Result) bool { _, ok := r.Total[metric]; return !ok })
	})
	if len(c.order) == 0 && c.Documents > 0 {
		return nil, mismatchf("nothing to compare: %s and %s make no layer in common that the gold data has", nameA, nameB)
	}
	for _, r := range all {
		for _, notice := range r.Notices {
			if !slices.Contains(c.Notices, notice) {
				c.Notices = append(c.Notices, notice)
			}
		}
	}
	if c.Documents < fewestDocuments {
		c.Notices = append(c.Notices, fmt.Sprintf("an interval means little with fewer than %d documents, so neither side is called better", fewestDocuments))
	}
	for _, metric := range c.order {
		d := Difference{EachA: eachF1(a, metric), EachB: eachF1(b, metric)}
		d.A, d.B = mean(d.EachA), mean(d.EachB)
		d.Difference = d.B - d.A
		d.Low, d.High = interval(byDocument(a, metric), byDocument(b, metric))
		switch {
		case c.Documents < fewestDocuments:
		case d.Low > rounding:
			d.Better = "b"
		case d.High < -rounding:
			d.Better = "a"
		}
		c.Metrics[metric] = d
	}
	return c, nil
}

// rounding is more than the error in a mean of equal figures, and less than any real difference.
const rounding = 1e-9

func side(name string, results []*Result) Side {
	s := Side{Name: name, Models: len(results)}
	var characters, seconds float64
	for _, r := range results {
		s.Failed += len(r.Failures)
		characters, seconds = characters+float64(r.characters), seconds+r.elapsed.Seconds()
	}
	if seconds > 0 {
		s.CharactersPerSecond = characters / seconds
	}
	return s
}

func eachF1(results []*Result, metric string) []float64 {
	each := make([]float64, len(results))
	for i, r := range results {
		each[i] = r.Total[metric].F1()
	}
	return each
}

func byDocument(results []*Result, metric string) [][]score.Counts {
	models := make([][]score.Counts, len(results))
	for i, r := range results {
		for _, d := range r.documents {
			models[i] = append(models[i], d.counts[metric])
		}
	}
	return models
}

// WriteText writes the comparison as a table.
func (c *Comparison) WriteText(w io.Writer) error {
	var out strings.Builder
	pad := score.Column(c.order)
	fmt.Fprintf(&out, "A: %s\nB: %s\nF1 on %d documents\n\n", c.A.title(), c.B.title(), c.Documents)
	fmt.Fprintf(&out, "%s%9s%9s%8s  %s\n", pad(""), "A", "B", "B-A", "95% interval")
	for _, metric := range c.order {
		d := c.Metrics[metric]
		fmt.Fprintf(&out, "%s%9.2f%9.2f%+8.2f  [%+.2f, %+.2f]", pad(metric), d.A, d.B, d.Difference, d.Low, d.High)
		if d.Better != "" {
			fmt.Fprintf(&out, "  %s is better", strings.ToUpper(d.Better))
		}
		out.WriteByte('\n')
	}
	fmt.Fprintf(&out, "\n%s%9.0f %8.0f\n", pad("speed, characters a second"), c.A.CharactersPerSecond, c.B.CharactersPerSecond)
	_, err := io.WriteString(w, out.String())
	return err
}

func (s Side) title() string {
	if s.Models > 1 {
		return fmt.Sprintf("%s (the mean of %d models)", s.Name, s.Models)
	}
	return s.Name
}

// WriteJSON writes the comparison, unrounded.
func (c *Comparison) WriteJSON(w io.Writer) error { return writeJSON(w, c) }

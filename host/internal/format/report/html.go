// Package report writes the html report.
package report

import (
	"cmp"
	_ "embed"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

//go:embed report.html
var reportHead string

// Certainties are the values that the report has a colour and a column for.
var Certainties = []string{"positive", "suspected", "negative", "general"}

// A report is a page of highlighted notes. Its counts come last in the file, so that it streams, and first on the screen.
type report struct {
	*stream.Output
	layer         string
	counts        map[countKey]*count
	notes, failed int
}

type countKey struct{ name, icd10 string }

type count struct {
	// columns are the patient's own mentions by certainty, and then other people's.
	columns      [5]int
	total, notes int
	lastNote     int
}

// Write writes the report.
func Write(out *stream.Output) (stream.Encoder, error) {
	r := &report{Output: out, counts: map[countKey]*count{}}
	out.Print(reportHead, "<main>\n<h2>Notes</h2>\n")
	return stream.Encoder{Encode: r.document, Finish: r.summary}, nil
}

func (r *report) text(text string) { r.Print(html.EscapeString(text)) }

func (r *report) document(d *sdk.Document) error {
	if r.layer == "" && d.Error == "" {
		spec, err := display.ShownLayer(r.Output, []*sdk.Document{d})
		if r.layer = spec.Name; err != nil {
			return err
		}
	}
	r.notes++
	r.Print("<article><h3>")
	r.text(d.ID)
	for _, f := range d.Meta {
		r.Print(" <small>")
		r.text(f.Name + ": " + jsonl.FieldText(f.Value))
		r.Print("</small>")
	}
	r.Print("</h3>")
	l := d.Layer(r.layer)
	if d.Error != "" {
		r.failed, l = r.failed+1, nil
		r.Print(`<p class="error">Not analysed: `)
		r.text(d.Error)
		r.Print("</p>")
	}
	for span := range l.All() {
		r.count(span)
	}
	r.Print(`<p lang="ja">`)
	display.Inline(r.Output, d, slices.Collect(l.All()), r.text, func(span sdk.Span) {
		var details []string
		for _, a := range l.Spec().Attributes {
			if value := display.AttributeText(span, a); value != "" {
				details = append(details, a.Name+": "+value)
			}
		}
		for _, role := range l.Spec().Roles {
			if targets := display.LinksText(d.Text, span, role, true); targets != "" {
				details = append(details, role+": "+targets)
			}
		}
		r.Print("<mark")
		if certainty := span.String("certainty"); slices.Contains(Certainties, certainty) {
			r.Print(` class="`, certainty, `"`)
		}
		r.Print(` title="`)
		r.text(strings.Join(details, "\n"))
		r.Print(`">`)
		r.text(span.Text())
		r.Print("</mark>")
	})
	r.Print("</p></article>\n")
	return nil
}

func (r *report) count(span sdk.Span) {
	column := max(slices.Index(Certainties, span.String("certainty")), 0)
	if cmp.Or(span.String("subject"), "patient") != "patient" {
		column = len(Certainties)
	}
	for _, name := range display.FindingNames(span) {
		key := countKey{cmp.Or(name.StandardName, text.Normalize(name.Name)), name.ICD10}
		c := r.counts[key]
		if c == nil {
			// The key would otherwise keep the whole note in memory.
			c = new(count)
			r.counts[countKey{strings.Clone(key.name), strings.Clone(key.icd10)}] = c
		}
		c.columns[column]++
		if c.total++; c.lastNote != r.notes && column == 0 {
			c.notes, c.lastNote = c.notes+1, r.notes
		}
	}
}

func (r *report) summary() error {
	r.Printf("</main>\n<header>\n<h1>kaiseki report</h1>\n<p>Notes: %d. Not analysed: %d.</p>\n", r.notes, r.failed)
	findings := r.layer == "findings"
	if r.Print("<div><table><thead><tr>"); findings {
		r.Print("<th>finding<th>ICD-10<th>notes where positive")
		for _, certainty := range Certainties {
			r.Print(`<th><mark class="`, certainty, `">`, certainty, "</mark>")
		}
		r.Print("<th>not the patient's")
	} else {
		r.Print("<th>text<th><th>notes<th>times")
	}
	r.Print("<tbody>\n")
	for _, key := range slices.SortedFunc(maps.Keys(r.counts), func(a, b countKey) int {
		return cmp.Or(r.counts[b].notes-r.counts[a].notes, r.counts[b].total-r.counts[a].total, cmp.Compare(a.name, b.name), cmp.Compare(a.icd10, b.icd10))
	}) {
		c := r.counts[key]
		numbers := []int{c.notes, c.total}
		if findings {
			numbers = append(numbers[:1], c.columns[:]...)
		}
		r.Print(`<tr><td lang="ja">`)
		r.text(key.name)
		r.Print("</td><td>")
		r.text(key.icd10)
		for _, n := range numbers {
			r.Print("</td><td>", strconv.Itoa(n))
		}
		r.Print("</td></tr>\n")
		r.Spill()
	}
	if r.Print("</table></div>\n"); findings {
		r.Print("<p>Found by a statistical model, which makes mistakes. kaiseki is no medical device.</p>\n")
	}
	r.Print("</header>\n</body>\n</html>\n")
	return nil
}

package format

import (
	"cmp"
	_ "embed"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

//go:embed report.html
var reportHead string

var certainties = []string{"positive", "suspected", "negative", "general"}

// A report is a page of highlighted notes. Its counts come last in the file, so that it streams, and first on the screen.
type report struct {
	*output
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

func writeHTML(out *output) (encoder, error) {
	r := &report{output: out, counts: map[countKey]*count{}}
	out.print(reportHead, "<main>\n<h2>Notes</h2>\n")
	return encoder{r.document, r.summary}, nil
}

func (r *report) text(text string) { r.print(html.EscapeString(text)) }

func (r *report) document(d *sdk.Document) error {
	if r.layer == "" && d.Error == "" {
		spec, err := r.shownLayer([]*sdk.Document{d})
		if r.layer = spec.Name; err != nil {
			return err
		}
	}
	r.notes++
	r.print("<article><h3>")
	r.text(d.ID)
	for _, f := range d.Meta {
		r.print(" <small>")
		r.text(f.Name + ": " + fieldText(f.Value))
		r.print("</small>")
	}
	r.print("</h3>")
	l := d.Layer(r.layer)
	if d.Error != "" {
		r.failed, l = r.failed+1, nil
		r.print(`<p class="error">Not analysed: `)
		r.text(d.Error)
		r.print("</p>")
	}
	for span := range l.All() {
		r.count(span)
	}
	r.print(`<p lang="ja">`)
	r.inline(d, slices.Collect(l.All()), r.text, func(span sdk.Span) {
		var details []string
		for _, a := range l.Spec().Attributes {
			if value := attributeText(span, a); value != "" {
				details = append(details, a.Name+": "+value)
			}
		}
		for _, role := range l.Spec().Roles {
			if targets := linksText(d.Text, span, role, true); targets != "" {
				details = append(details, role+": "+targets)
			}
		}
		r.print("<mark")
		if certainty := span.String("certainty"); slices.Contains(certainties, certainty) {
			r.print(` class="`, certainty, `"`)
		}
		r.print(` title="`)
		r.text(strings.Join(details, "\n"))
		r.print(`">`)
		r.text(span.Text())
		r.print("</mark>")
	})
	r.print("</p></article>\n")
	return nil
}

func (r *report) count(span sdk.Span) {
	column := max(slices.Index(certainties, span.String("certainty")), 0)
	if cmp.Or(span.String("subject"), "patient") != "patient" {
		column = len(certainties)
	}
	for _, name := range findingNames(span) {
		key := countKey{cmp.Or(name.standardName, text.Normalize(name.name)), name.icd10}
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
	r.printf("</main>\n<header>\n<h1>kaiseki report</h1>\n<p>Notes: %d. Not analysed: %d.</p>\n", r.notes, r.failed)
	findings := r.layer == "findings"
	if r.print("<div><table><thead><tr>"); findings {
		r.print("<th>finding<th>ICD-10<th>notes where positive")
		for _, certainty := range certainties {
			r.print(`<th><mark class="`, certainty, `">`, certainty, "</mark>")
		}
		r.print("<th>not the patient's")
	} else {
		r.print("<th>text<th><th>notes<th>times")
	}
	r.print("<tbody>\n")
	for _, key := range slices.SortedFunc(maps.Keys(r.counts), func(a, b countKey) int {
		return cmp.Or(r.counts[b].notes-r.counts[a].notes, r.counts[b].total-r.counts[a].total, cmp.Compare(a.name, b.name), cmp.Compare(a.icd10, b.icd10))
	}) {
		c := r.counts[key]
		numbers := []int{c.notes, c.total}
		if findings {
			numbers = append(numbers[:1], c.columns[:]...)
		}
		r.print(`<tr><td lang="ja">`)
		r.text(key.name)
		r.print("</td><td>")
		r.text(key.icd10)
		for _, n := range numbers {
			r.print("</td><td>", strconv.Itoa(n))
		}
		r.print("</td></tr>\n")
		r.spill()
	}
	if r.print("</table></div>\n"); findings {
		r.print("<p>Found by a statistical model, which makes mistakes. kaiseki is no medical device.</p>\n")
	}
	r.print("</header>\n</body>\n</html>\n")
	return nil
}

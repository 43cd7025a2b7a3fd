package measure

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
)

var (
	//go:embed quantities.tsv
	quantityTable string
	//go:embed units.tsv
	unitTable string
)

// The quantities that have ways of their own to be written.
const (
	Temperature = "temperature"
	Glucose     = "glucose"
	systolic    = "systolic"
	diastolic   = "diastolic"
	painScale   = "pain_scale"
	weight      = "weight"
)

// none stands in the tables for no unit, and for a quantity that is not measured on the patient.
const none = "-"

// A quantity is something that is measured.
type quantity struct {
	name        string
	units       []string
	least, most float64
	whole       bool
}

// convert returns a figure's value and unit, if the quantity can have them.
func (q *quantity) convert(f figure) (value float64, unit string, ok bool) {
	switch value, unit = f.value, f.unit; {
	case unit == "":
		unit = strings.TrimPrefix(q.units[0], none)
	case strings.HasPrefix(q.units[0], unit):
		unit = q.units[0]
	case !slices.Contains(q.units, unit):
		return 0, "", false
	case q.name == weight && unit == "g":
		value, unit = value/1000, "kg"
	}
	return value, unit, q.name != none && q.least <= value && value <= q.most && (!q.whole || value == math.Trunc(value))
}

// A vocabulary is the two tables, ready for searching.
type vocabulary struct {
	named  map[string]*quantity
	labels note.Words[*quantity]
	units  note.Words[string]
}

var tables = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{named: map[string]*quantity{}}
	labels, units := map[string]*quantity{}, map[string]string{}
	for row := range note.Rows(quantityTable) {
		q := &quantity{name: row[0], units: strings.Fields(row[1]), whole: !strings.Contains(row[3], ".")}
		q.least, _ = strconv.ParseFloat(row[2], 64)
		q.most, _ = strconv.ParseFloat(row[3], 64)
		v.named[q.name] = q
		for word := range strings.FieldsSeq(row[4]) {
			labels[word] = q
		}
	}
	for row := range note.Rows(unitTable) {
		for word := range strings.FieldsSeq(row[1]) {
			units[word] = row[0]
		}
	}
	v.labels, v.units = note.NewWords(labels), note.NewWords(units)
	return v
})

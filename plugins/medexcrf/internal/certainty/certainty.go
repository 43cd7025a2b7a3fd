// Package certainty judges mentions by logistic regression, starting from what the cue grammar says.
package certainty

import (
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/feature"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

const (
	// classes counts the certainties, from cue.Positive to cue.General.
	classes = 4
	rowBits = 15
	// window is how many characters on either side of a mention its features see.
	window = 32
)

type scores = [classes]float32

// priors holds the scores that each verdict of the grammar starts from. A cue that denies or
// hedges is seldom wrong, and with no cue the model needs good reason to do either.
var priors = [...]scores{
	cue.None:      {2, -1, 0, 0},
	cue.Positive:  {3, -2, -1, 0},
	cue.Negative:  {0, 5, 0, 0},
	cue.Suspected: {0, 0, 4, 0},
	cue.General:   {0, 0, 0, 5},
}

// A Model is a table of weights, with a row for each hash of a feature. It is safe for concurrent use.
type Model struct {
	weights *tensor.Dense
	table   []float32
}

// New returns a model that follows the grammar.
func New() *Model {
	weights := tensor.New(tensor.WithShape(1<<rowBits, classes), tensor.Of(tensor.Float32))
	return &Model{weights, weights.Float32s()}
}

// Save stores the weights in a model file.
func (m *Model) Save(f *modelfile.File) { f.PutTensor("certainty.weights", m.weights) }

// Load returns the model that Save stored.
func Load(f *modelfile.File) (*Model, error) {
	weights, err := modelfile.GetTensor[float32](f, "certainty.weights", 1<<rowBits, classes)
	if err != nil {
		return nil, err
	}
	return &Model{weights, weights.Float32s()}, nil
}

// specific is how many of a mention's features, its first, spell out its own words or those that follow it.
const specific = 4

// appendRows appends the rows of a mention's features.
func appendRows(rows []uint16, runes []rune, m *cue.Mention, note bool) []uint16 {
	start, end := m.Start, m.End
	for start > max(0, m.Start-window) && !cue.EndsSentence(runes, start-1) {
		start--
	}
	for end < min(len(runes), m.End+window) && !cue.EndsSentence(runes, end) {
		end++
	}
	following := func(n int) feature.Key { return feature.Text(runes[m.End:min(end, m.End+n)]) }
	preceding := func(n int) feature.Key { return feature.Text(runes[max(start, m.Start-n):m.Start]) }
	verdict := feature.Key(m.Certainty)
	// What a report says in general, a note says of the patient, so the two share no weights.
	if note {
		verdict |= 8
	}
	add := func(template, value feature.Key) {
		rows = append(rows, uint16((template<<8|verdict).With(value).With(0)>>(64-rowBits)))
	}
	name, cueText := feature.Text(runes[max(m.Start, m.End-window):m.End]), feature.Text(runes[m.CueStart:m.CueEnd])
	add(1, name.With(following(4)))
	add(2, name.With(following(window)).With(preceding(window)))
	add(3, following(6))
	add(4, following(window))
	add(5, cueText)
	add(6, following(3))
	if m.Certainty > cue.Positive {
		return rows
	}
	add(7, 0)
	add(8, following(1))
	add(9, following(2))
	add(10, preceding(2))
	add(11, feature.Text(runes[max(m.End, end-3):end]))
	add(12, feature.Text(runes[max(m.End, end-5):end]))
	add(13, feature.Text(runes[max(m.Start, m.End-2):m.End]))
	section := feature.Key(0)
	for _, r := range m.Section {
		section = section.With(feature.Key(r))
	}
	add(14, section)
	if note {
		return rows
	}
	// Pairs of characters say what kind of sentence it is, whatever the cue.
	verdict = 0
	for i := m.End; i+1 < end; i++ {
		add(15, feature.Key(runes[i])<<21|feature.Key(runes[i+1]))
	}
	for i := start; i+1 < m.Start; i++ {
		add(16, feature.Key(runes[i])<<21|feature.Key(runes[i+1]))
	}
	return rows
}

func (m *Model) probabilities(verdict cue.Label, rows []uint16) scores {
	s := priors[verdict]
	a, b, c, d := s[0], s[1], s[2], s[3]
	for _, row := range rows {
		w := (*scores)(m.table[int(row)*classes:])
		a, b, c, d = a+w[0], b+w[1], c+w[2], d+w[3]
	}
	s = scores{a, b, c, d}
	top, total := max(a, b, c, d), float32(0)
	for i := range s {
		s[i] = float32(feature.Exp(s[i] - top))
		total += s[i]
	}
	for i := range s {
		s[i] /= total
	}
	return s
}

// Judge returns the certainty of a mention that the grammar has read, and its probability.
// A cue of the user's own always stands.
func (m *Model) Judge(runes []rune, mention *cue.Mention, note bool) (cue.Label, float64) {
	if mention.Own {
		return mention.Certainty, 1
	}
	var rows [16 + 2*window]uint16
	p := m.probabilities(mention.Certainty, appendRows(rows[:0], runes, mention, note))
	best := slices.Index(p[:], slices.Max(p[:]))
	return cue.Positive + cue.Label(best), float64(p[best])
}

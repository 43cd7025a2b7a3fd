package assertion

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// A model file of version 1 has one table of weights, for certainty alone. Its scores
// stand in place of the grammar's verdict, as what the classifier of certainty starts from.
const (
	version1Array = "certainty.weights"
	version1Bits  = 15
	// version1Window is how many characters on either side of a mention its features see.
	version1Window = 32
)

// version1Priors holds the scores, from positive to general, that each verdict of the grammar starts from.
var version1Priors = [...][4]float32{
	cue.None:      {2, -1, 0, 0},
	cue.Positive:  {3, -2, -1, 0},
	cue.Negative:  {0, 5, 0, 0},
	cue.Suspected: {0, 0, 4, 0},
	cue.General:   {0, 0, 0, 5},
}

func version1Scores(table []float32, runes []rune, m *cue.Mention, note bool) [4]float32 {
	scores := version1Priors[m.Certainty]
	for _, row := range appendVersion1Rows(make([]uint16, 0, 16+2*version1Window), runes, m, note) {
		for i := range scores {
			scores[i] += table[int(row)*len(scores)+i]
		}
	}
	return scores
}

// appendVersion1Rows appends the rows of a mention's features.
func appendVersion1Rows(rows []uint16, runes []rune, m *cue.Mention, note bool) []uint16 {
	start, end := m.Start, m.End
	for start > max(0, m.Start-version1Window) && !cue.EndsSentence(runes, start-1) {
		start--
	}
	for end < min(len(runes), m.End+version1Window) && !cue.EndsSentence(runes, end) {
		end++
	}
	following := func(n int) learn.Key { return learn.Text(runes[m.End:min(end, m.End+n)]) }
	preceding := func(n int) learn.Key { return learn.Text(runes[max(start, m.Start-n):m.Start]) }
	verdict := learn.Key(m.Certainty)
	// What a report says in general, a note says of the patient, so the two share no weights.
	if note {
		verdict |= 8
	}
	add := func(template, value learn.Key) {
		rows = append(rows, uint16((template<<8|verdict).With(value).With(0)>>(64-version1Bits)))
	}
	name, cueText := learn.Text(runes[max(m.Start, m.End-version1Window):m.End]), learn.Text(runes[m.CueStart:m.CueEnd])
	add(1, name.With(following(4)))
	add(2, name.With(following(version1Window)).With(preceding(version1Window)))
	add(3, following(6))
	add(4, following(version1Window))
	add(5, cueText)
	add(6, following(3))
	if m.Certainty > cue.Positive {
		return rows
	}
	add(7, 0)
	add(8, following(1))
	add(9, following(2))
	add(10, preceding(2))
	add(11, learn.Text(runes[max(m.End, end-3):end]))
	add(12, learn.Text(runes[max(m.End, end-5):end]))
	add(13, learn.Text(runes[max(m.Start, m.End-2):m.End]))
	section := learn.Key(0)
	for _, r := range m.Section {
		section = section.With(learn.Key(r))
	}
	add(14, section)
	if note {
		return rows
	}
	// Pairs of characters say what kind of sentence it is, whatever the cue.
	verdict = 0
	for i := m.End; i+1 < end; i++ {
		add(15, learn.Key(runes[i])<<21|learn.Key(runes[i+1]))
	}
	for i := start; i+1 < m.Start; i++ {
		add(16, learn.Key(runes[i])<<21|learn.Key(runes[i+1]))
	}
	return rows
}

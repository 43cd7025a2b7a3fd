package neural

import (
	"cmp"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A longer sentence than window is read in parts. The words that end within
// margin of a part's end, where the LSTM sees too little, are left to the next.
const window, margin = 512, 48

// Cut sets cuts[i] for each character i of a sentence that a word ends before. It is safe for concurrent use.
func (m *Model) Cut(t *text.Normalized, cuts []bool) {
	for start, n := 0, t.Len(); start < n; {
		end, sure := start+window, start+window-margin
		if end >= n {
			end, sure = n, n
		}
		next := start
		for h := m.search(t.Runes[start:end]); h.before != nil; h = h.before {
			if at := start + h.end; at <= sure {
				cuts[at], next = true, max(next, at)
			}
		}
		start = next
	}
}

// A hypothesis is a segmentation of the characters before end.
type hypothesis struct {
	end            int
	logProbability float64
	// before is the same without its last word, and nil for the empty one.
	before *hypothesis
	// inputs holds what each layer of the CNN read of the last word. It never changes, so it is computed once.
	inputs [cnnLayers][]float32
}

// search returns the likeliest segmentation that the beam finds. It always extends the
// hypothesis that is furthest behind, so that those it compares cover nearly the same text.
func (m *Model) search(chars []rune) *hypothesis {
	t := nn.NewTape()
	defer t.Release()
	e := m.encode(t, chars, []int{len(chars)})
	// The beam is in order, the likeliest first. A longer hypothesis is never likelier, so the first to be both whole and best has won.
	beam := []*hypothesis{{}}
	for beam[0].end < len(chars) {
		behind := slices.MinFunc(beam, func(a, b *hypothesis) int { return cmp.Compare(a.end, b.end) })
		beam = m.extend(slices.DeleteFunc(beam, func(h *hypothesis) bool { return h == behind }), behind, e, chars)
	}
	return beam[0]
}

// extend returns the beam with those of h's extensions by one word that earn a place in it.
func (m *Model) extend(beam []*hypothesis, h *hypothesis, e encoding, chars []rune) []*hypothesis {
	t := nn.NewTape()
	defer t.Release()
	var s slate
	s.add(&m.words, h.end, chars[h.end:])
	var inputs []*nn.Matrix
	probabilities := m.score(t, e, &s, func(layer int, input *nn.Matrix) *nn.Matrix {
		inputs = append(inputs, input)
		earlier, row := h, t.Zeros(1, input.Cols)
		for back := 1; back < m.network.cnn[layer].dilation && earlier.before != nil; back++ {
			earlier = earlier.before
		}
		copy(row.Data, earlier.inputs[layer])
		return row
	})
	for i, p := range probabilities.Data {
		beam = m.admit(beam, hypothesis{end: h.end + i + 1, logProbability: h.logProbability + math.Log(float64(p)), before: h})
	}
	for _, next := range beam {
		for layer := 0; next.before == h && layer < len(inputs); layer++ {
			next.inputs[layer] = slices.Clone(inputs[layer].Row(next.end - h.end - 1))
		}
	}
	return beam
}

func (m *Model) admit(beam []*hypothesis, h hypothesis) []*hypothesis {
	at := len(beam)
	for at > 0 && beam[at-1].logProbability < h.logProbability {
		at--
	}
	if at >= m.Beam {
		return beam
	}
	// Without history, two hypotheses that end together have the same future, and only the likelier matters.
	if twin := slices.IndexFunc(beam, func(other *hypothesis) bool { return other.end == h.end }); twin >= 0 && !m.settings.History {
		if twin < at {
			return beam
		}
		beam = slices.Delete(beam, twin, twin+1)
	}
	admitted := h
	beam = slices.Insert(beam, at, &admitted)
	return beam[:min(len(beam), m.Beam)]
}

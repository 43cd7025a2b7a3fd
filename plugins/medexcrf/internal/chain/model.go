// Package chain is MedEx/J as published: one linear-chain CRF that labels each character,
// or each word, B-P, I-P, B-N, I-N or O.
package chain

import (
	"cmp"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A Mention is a range of a text that the patient has (P) or does not have (N).
type Mention struct {
	sdk.Range
	Negative    bool
	Probability float64
}

// A Model is safe for concurrent use.
type Model struct {
	templates Templates
	// keys is sorted, and has a row of weights for each key: 8 bits to a label, times scale.
	keys        []uint32
	weights     *tensor.Dense
	scale       float64
	transitions transitions
}

// Save stores the weights in a model file.
func (m *Model) Save(f *modelfile.File) {
	modelfile.Put(f, "chain.keys", m.keys)
	f.PutTensor("chain.weights", m.weights)
	modelfile.Put(f, "chain.scale", []float64{m.scale})
	var flat []float64
	for _, row := range m.transitions {
		flat = append(flat, row[:]...)
	}
	f.PutTensor("chain.transitions", tensor.New(tensor.WithShape(labels, labels), tensor.WithBacking(flat)))
}

// Load returns the model that Save stored, which was trained with these templates.
func Load(f *modelfile.File, templates Templates) (*Model, error) {
	keys, err := modelfile.Get[uint32](f, "chain.keys")
	if err != nil {
		return nil, err
	}
	weights, err := modelfile.GetTensor[int8](f, "chain.weights", len(keys), labels)
	if err != nil {
		return nil, err
	}
	scale, err := modelfile.GetTensor[float64](f, "chain.scale", 1)
	if err != nil {
		return nil, err
	}
	trans, err := modelfile.GetTensor[float64](f, "chain.transitions", labels, labels)
	if err != nil {
		return nil, err
	}
	return &Model{templates, keys, weights, scale.Float64s()[0], asTransitions(trans.Float64s())}, nil
}

func asTransitions(flat []float64) (t transitions) {
	for x := range t {
		t[x] = vector(flat[x*labels:])
	}
	return t
}

// add adds the weights of a feature to v.
func (m *Model) add(v *vector, key uint32) {
	if row, ok := slices.BinarySearch(m.keys, key); ok {
		for y, w := range m.weights.Int8s()[row*labels:][:labels] {
			v[y] += float64(w) * m.scale
		}
	}
}

func (m *Model) score(s sequence) []vector {
	scores := make([]vector, len(s.ranges))
	var keys []uint32
	for t := range scores {
		keys = m.templates.appendKeys(keys[:0], s, t)
		for _, key := range keys {
			m.add(&scores[t], key)
		}
	}
	return scores
}

// Find returns the mentions of a document, in order.
func (m *Model) Find(doc *sdk.Document) []Mention {
	var found []Mention
	p := newPosterior(&m.transitions)
	for s := range m.templates.sequences(doc) {
		scores := m.score(s)
		path := viterbi(scores, &m.transitions)
		if slices.Max(path) == outside {
			continue
		}
		p.run(scores)
		for start := 0; start < len(path); start++ {
			if path[start] == outside {
				continue
			}
			// As in CoNLL-2000, an I with no B before it begins a mention.
			begin, end := int(path[start]-1)&^1+1, start+1
			for end < len(path) && int(path[end]) == begin+1 {
				end++
			}
			r := sdk.Range{Start: s.ranges[start].Start, End: s.ranges[end-1].End}
			// Two mentions can share a grapheme cluster, which goes to the first.
			if len(found) > 0 {
				r.Start = max(r.Start, found[len(found)-1].End)
			}
			if r.Start < r.End {
				found = append(found, Mention{r, begin == beginNegative, p.mention(start, end, begin)})
			}
			start = end - 1
		}
	}
	return found
}

// Judge says of each given range whether it is more likely P or N, and how likely.
func (m *Model) Judge(doc *sdk.Document, ranges []sdk.Range) []Mention {
	judged, waiting := make([]Mention, len(ranges)), make([]*Mention, len(ranges))
	for i, r := range ranges {
		judged[i], waiting[i] = Mention{Range: r, Probability: 0.5}, &judged[i]
	}
	slices.SortFunc(waiting, func(a, b *Mention) int { return cmp.Compare(a.End, b.End) })
	p := newPosterior(&m.transitions)
	for s := range m.templates.sequences(doc) {
		for ran := false; len(waiting) > 0 && waiting[0].End <= s.ranges[len(s.ranges)-1].End; waiting = waiting[1:] {
			start, end := s.within(waiting[0].Range)
			if start >= end {
				continue
			}
			if !ran {
				p.run(m.score(s))
				ran = true
			}
			positive, negative := p.mention(start, end, beginPositive), p.mention(start, end, beginNegative)
			if total := positive + negative; total > 0 {
				waiting[0].Negative, waiting[0].Probability = negative > positive, max(positive, negative)/total
			}
		}
	}
	return judged
}

package paper

import (
	"cmp"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A mention is a range of a text that the patient has (P) or does not have (N).
type mention struct {
	sdk.Range
	Negative    bool
	Probability float64
}

// A crf is safe for concurrent use.
type crf struct {
	templates templateSet
	// keys is sorted, and has a row of weights for each key: 8 bits to a label, times scale.
	keys        []uint32
	weights     *tensor.Dense
	scale       float64
	transitions transitions
}

// save stores the weights in a model file.
func (m *crf) save(f *modelfile.File) {
	modelfile.Put(f, "chain.keys", m.keys)
	f.PutTensor("chain.weights", m.weights)
	modelfile.Put(f, "chain.scale", []float64{m.scale})
	var flat []float64
	for _, row := range m.transitions {
		flat = append(flat, row[:]...)
	}
	f.PutTensor("chain.transitions", tensor.New(tensor.WithShape(labels, labels), tensor.WithBacking(flat)))
}

// loadCRF returns the model that save stored, which was trained with these templates.
func loadCRF(f *modelfile.File, templates templateSet) (*crf, error) {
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
	return &crf{templates, keys, weights, scale.Float64s()[0], asTransitions(trans.Float64s())}, nil
}

func asTransitions(flat []float64) (t transitions) {
	for x := range t {
		t[x] = vector(flat[x*labels:])
	}
	return t
}

// add adds the weights of a feature to v.
func (m *crf) add(v *vector, key uint32) {
	if row, ok := slices.BinarySearch(m.keys, key); ok {
		for y, w := range m.weights.Int8s()[row*labels:][:labels] {
			v[y] += float64(w) * m.scale
		}
	}
}

func (m *crf) score(s sequence) []vector {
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

// find returns the mentions of a document, in order.
func (m *crf) find(doc *sdk.Document) []mention {
	var found []mention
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
				found = append(found, mention{r, begin == beginNegative, p.mention(start, end, begin)})
			}
			start = end - 1
		}
	}
	return found
}

// classify says of each given range whether it is more likely P or N, and how likely.
func (m *crf) classify(doc *sdk.Document, ranges []sdk.Range) []mention {
	classified, waiting := make([]mention, len(ranges)), make([]*mention, len(ranges))
	for i, r := range ranges {
		classified[i], waiting[i] = mention{Range: r, Probability: 0.5}, &classified[i]
	}
	slices.SortFunc(waiting, func(a, b *mention) int { return cmp.Compare(a.End, b.End) })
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
	return classified
}

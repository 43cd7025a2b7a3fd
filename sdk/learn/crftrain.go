package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A TagExample is a sequence with a label for each position. An empty label is unknown.
type TagExample struct {
	Features Sequence
	Labels   []string
	// Weight is how much the example counts. Zero means 1.
	Weight float32
}

// A SpanExample is a sequence with its spans, which do not overlap.
type SpanExample struct {
	Features Sequence
	// Spans holds the marked spans. One with an empty label says that nothing is known of its positions.
	Spans []Span
	// Unmarked lists the labels that the example's corpus leaves unmarked: such spans may lie anywhere outside Spans.
	Unmarked []string
	// Weight is how much the example counts. Zero means 1.
	Weight float32
}

// An encodedSequence has the rows of each position's features, and the tags that it may have.
type encodedSequence struct {
	rows, ends []int32
	// tags has the right tag of each position, or anyTag, or unmarkedTag for one of those that unmarked allows.
	tags     []int32
	unmarked []bool
	weight   float32
}

const anyTag, unmarkedTag = -1, -2

type crfTrainer struct {
	scheme      scheme
	census      census
	examples    []encodedSequence
	weights     *sparseWeights
	transitions *AdaGrad
	chain       chain

	lattice Lattice
	kept    encodedSequence
	// The derivatives of the loss by the score of each tag at each position, and of each transition.
	byScore      []float32
	byTransition []float64
}

func startLabels(o Options[CRF], spans bool) (*labelSet, error) {
	labels := &labelSet{}
	if o.Init != nil {
		if o.Init.spans != spans {
			return nil, errors.New("a tagger and a model of spans cannot start from each other")
		}
		labels.add(o.Init.labels)
	}
	labels.add(o.Labels)
	return labels, nil
}

// TrainTagger learns a CRF that gives each position a label, as the next stage of a run.
func TrainTagger(ctx context.Context, run *train.Run, examples []TagExample, o Options[CRF]) (*CRF, error) {
	labels, err := startLabels(o, false)
	if err != nil {
		return nil, err
	}
	t := &crfTrainer{}
	for n, e := range examples {
		if len(e.Labels) != e.Features.Len() {
			return nil, fmt.Errorf("example %d has %d labels for %d positions", n+1, len(e.Labels), e.Features.Len())
		}
		tags := slices.Repeat([]int32{anyTag}, len(e.Labels))
		for i, label := range e.Labels {
			if label != "" {
				tags[i] = int32(labels.number(label))
			}
		}
		t.add(&e.Features, encodedSequence{tags: tags, weight: e.Weight})
	}
	t.scheme = scheme{labels: labels.names}
	return t.fit(ctx, run, o)
}

// TrainSpans learns a CRF that finds labelled spans, as the next stage of a run.
func TrainSpans(ctx context.Context, run *train.Run, examples []SpanExample, o Options[CRF]) (*CRF, error) {
	t, err := newSpanTrainer(examples, o)
	if err != nil {
		return nil, err
	}
	return t.fit(ctx, run, o)
}

func newSpanTrainer(examples []SpanExample, o Options[CRF]) (*crfTrainer, error) {
	labels, err := startLabels(o, true)
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		for _, span := range e.Spans {
			if span.Label != "" {
				labels.number(span.Label)
			}
		}
	}
	t := &crfTrainer{scheme: scheme{labels.names, true}}
	for n, e := range examples {
		encoded, ok := t.scheme.encode(e, labels.numbers)
		if !ok {
			return nil, fmt.Errorf("example %d has a span that is empty, overlaps another or lies outside its sequence", n+1)
		}
		t.add(&e.Features, encoded)
	}
	return t, nil
}

func (s scheme) encode(e SpanExample, numbers map[string]int) (encoded encodedSequence, ok bool) {
	encoded.weight = e.Weight
	outside := int32(Outside)
	for _, name := range e.Unmarked {
		if label, known := numbers[name]; known {
			if encoded.unmarked == nil {
				outside, encoded.unmarked = unmarkedTag, make([]bool, s.tags())
			}
			for _, tag := range [...]int{Outside, s.single(label), s.begin(label), s.inside(label), s.end(label)} {
				encoded.unmarked[tag] = true
			}
		}
	}
	encoded.tags = slices.Repeat([]int32{outside}, e.Features.Len())
	for _, span := range e.Spans {
		if span.Start < 0 || span.End <= span.Start || span.End > len(encoded.tags) {
			return encoded, false
		}
		for i := span.Start; i < span.End; i++ {
			if encoded.tags[i] != outside {
				return encoded, false
			}
			if encoded.tags[i] = anyTag; span.Label != "" {
				encoded.tags[i] = int32(s.tagAt(i, span.Start, span.End, numbers[span.Label]))
			}
		}
	}
	return encoded, true
}

func (t *crfTrainer) add(features *Sequence, e encodedSequence) {
	if features.Len() == 0 {
		return
	}
	e.rows, e.ends, e.weight = make([]int32, 0, len(features.keys)), slices.Clone(features.ends), cmp.Or(e.weight, 1)
	for i, tag := range e.tags {
		// Outside is what a rare feature of a span most needs to count against.
		e.rows = t.census.see(e.rows, features.At(i), Outside, max(tag, Outside))
	}
	t.examples = append(t.examples, e)
}

func (t *crfTrainer) prepare(o Options[CRF]) {
	tags := t.scheme.tags()
	// A transition is in every sentence, so its steps start smaller.
	t.transitions = NewAdaGrad((tags+1)*(tags+1), o.rate(), 1)
	var earlier *table
	var renumber []int
	if o.Init != nil {
		earlier, renumber = o.Init.table, t.scheme.renumbering(o.Init.scheme)
		start := make([]float32, len(t.transitions.Weights))
		for i, score := range o.Init.chain.scores {
			start[renumber[i/len(renumber)]*(tags+1)+renumber[i%len(renumber)]] = score
		}
		t.transitions.Inherit(start, inheritedDamping)
	}
	t.weights, t.census = t.census.weights(tags, o.MinCount, o.rate(), earlier, renumber), census{}
	t.chain, t.byTransition = newChain(t.scheme, t.transitions.Weights), make([]float64, len(t.transitions.Weights))
}

func (t *crfTrainer) fit(ctx context.Context, run *train.Run, o Options[CRF]) (*CRF, error) {
	if len(t.scheme.labels) == 0 {
		return nil, errors.New("there are no labelled examples to learn from")
	}
	t.prepare(o)
	pass := Pass(len(t.examples), func(i int, rng *rand.Rand) (float64, int) {
		t.drop(&t.examples[i], o.Dropout, rng)
		loss := t.differentiate(&t.kept, o.gain())
		t.step(&t.kept)
		return loss, 1
	})
	epoch := func(ctx context.Context, e train.Epoch) (float64, error) {
		// A checkpoint may have replaced the transitions.
		t.chain.refresh()
		return pass(ctx, e)
	}
	store := func() *CRF {
		side := t.scheme.tags() + 1
		transitions := tensor.New(tensor.WithShape(side, side), tensor.WithBacking(slices.Clone(t.transitions.Weights)))
		return newCRF(t.scheme, t.weights.table(o.MaxWeights), transitions)
	}
	return o.fit(ctx, run, epoch, store, t.weights.AdaGrad, t.transitions)
}

func (e *encodedSequence) at(i int) []int32 {
	if i == 0 {
		return e.rows[:e.ends[0]]
	}
	return e.rows[e.ends[i-1]:e.ends[i]]
}

// drop leaves in t.kept a random part of an example's features.
func (t *crfTrainer) drop(e *encodedSequence, dropout float32, rng *rand.Rand) {
	rows, ends := t.kept.rows[:0], t.kept.ends[:0]
	for i := range e.tags {
		rows = appendKept(rows, e.at(i), dropout, rng)
		ends = append(ends, int32(len(rows)))
	}
	t.kept = encodedSequence{rows, ends, e.tags, e.unmarked, e.weight}
}

// differentiate returns the loss, which is the logarithm of the weight of all paths less that of the
// paths that the example allows, and sets its derivatives.
func (t *crfTrainer) differentiate(e *encodedSequence, gain float32) float64 {
	l := &t.lattice
	l.reset(t.scheme, &t.chain, len(e.tags))
	for i := range e.tags {
		t.weights.addScores(l.Scores(i), e.at(i), gain)
	}
	t.byScore = resized(t.byScore, len(l.scores))
	clear(t.byScore)
	clear(t.byTransition)
	l.exponentiate()
	loss := t.addExpectations(float64(e.weight))
	for i, right := range e.tags {
		potentials := row(l.potentials, i, t.chain.tags)
		for tag := range potentials {
			if right >= 0 && tag != int(right) || right == unmarkedTag && !e.unmarked[tag] {
				potentials[tag] = 0
			}
		}
	}
	return loss + t.addExpectations(-float64(e.weight))
}

// addExpectations adds weight times the probabilities of tags and transitions to the derivatives, and returns as much of the log of the paths' sum.
func (t *crfTrainer) addExpectations(weight float64) float64 {
	l := &t.lattice
	l.sum(t.byTransition, weight)
	for at, ways := range l.forward {
		t.byScore[at] += float32(weight * ways * l.backward[at])
	}
	return weight * l.logSum()
}

func (t *crfTrainer) step(e *encodedSequence) {
	for i := range e.tags {
		t.weights.step(e.at(i), row(t.byScore, i, t.chain.tags))
	}
	for at, d := range t.byTransition {
		if d <= -Negligible || d >= Negligible {
			t.transitions.Step(at, float32(d))
			t.chain.potentials[at] = Exp(t.chain.scores[at])
		}
	}
}

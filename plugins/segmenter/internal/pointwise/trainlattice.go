package pointwise

import (
	"context"
	"math"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// trainLattice learns the weights of the lattice. The scores are those that each sentence's gaps got as new text.
func trainLattice(ctx context.Context, job Job, m *Model, scores [][]int32) error {
	t := latticeTrainer{weights: linear.NewWeights(len(m.lattice), learn.Dequantize(m.lattice[:], scale), 0.04, 0.3)}
	return linear.Fit(ctx, job.Run, linear.Stage{
		Name: "lattice", Epochs: job.Epochs, Weights: t.weights, Examples: len(scores), Dev: job.DevOf(m),
		Learn: func(i int) (loss float64, stretches int) {
			s := job.Corpus.Sentences[i]
			for from := 0; t.next(scores[i], from); from = t.end() {
				t.build(job.Lexicon.Without[s.Fold], &s.Text, scores[i])
				loss += t.learn(s.Gaps)
				stretches++
			}
			return loss, stretches
		},
		Store: func() { learn.Quantize(m.lattice[:], t.weights.Weights, scale) },
	})
}

type latticeTrainer struct {
	lattice
	weights *learn.AdaGrad
	// potentials holds, for each edge, the exponential of its score and that of the node it leads to.
	potentials, edgeGradients, nodeGradients []float64
	forward, backward                        []float64
}

// learn raises the probability of the paths that agree with the known gaps, and returns the loss.
func (t *latticeTrainer) learn(gaps []corpus.Gap) float64 {
	loss := t.differentiate(gaps)
	for i := range t.edges {
		t.weights.StepAll(t.edges[i].places[:], -float32(t.edgeGradients[i]))
	}
	for i := 1; i < len(t.nodes)-1; i++ {
		t.weights.StepAll(t.nodes[i].places[:], -float32(t.nodeGradients[i]))
	}
	return loss
}

// differentiate returns the loss, and sets how the log-likelihood grows with the score of each edge and node.
func (t *latticeTrainer) differentiate(gaps []corpus.Gap) float64 {
	t.potentials, t.edgeGradients, t.nodeGradients = resize(t.potentials, len(t.edges)), resize(t.edgeGradients, len(t.edges)), resize(t.nodeGradients, len(t.nodes))
	clear(t.edgeGradients)
	clear(t.nodeGradients)
	for i := range t.edges {
		n := &t.nodes[t.edges[i].to]
		t.potentials[i] = math.Exp(float64(t.weights.Sum(t.edges[i].places[:])+t.weights.Sum(n.places[:])) + float64(n.lean)/scale)
	}
	all := t.addMarginals(-1)
	for i := range t.edges {
		if !t.agrees(&t.nodes[t.edges[i].to], gaps) {
			t.potentials[i] = 0
		}
	}
	return math.Log(all / t.addMarginals(1))
}

// agrees reports whether a node neither ends at a doubtful gap that is known to be inside a word, nor spans a known boundary.
func (t *latticeTrainer) agrees(n *node, gaps []corpus.Gap) bool {
	last := len(t.points) - 1
	for point := n.from + 1; point < min(n.to, last); point++ {
		if gaps[t.points[point]] == corpus.Boundary {
			return false
		}
	}
	return n.to >= last || gaps[t.points[n.to]] != corpus.Inside
}

// addMarginals adds sign times each edge's probability to the gradients, and returns the sum over all paths.
//
//	forward[b]  = Σ over edges a→b of forward[a] · potential
//	backward[a] = Σ over edges a→b of potential · backward[b]
func (t *latticeTrainer) addMarginals(sign float64) float64 {
	last := len(t.nodes) - 1
	t.forward, t.backward = resize(t.forward, last+1), resize(t.backward, last+1)
	clear(t.forward)
	clear(t.backward)
	t.forward[0], t.backward[last] = 1, 1
	for i := range t.edges {
		t.forward[t.edges[i].to] += t.forward[t.edges[i].from] * t.potentials[i]
	}
	for i := len(t.edges) - 1; i >= 0; i-- {
		e := &t.edges[i]
		onward := t.potentials[i] * t.backward[e.to]
		t.backward[e.from] += onward
		probability := t.forward[e.from] * onward / t.forward[last]
		t.edgeGradients[i] += sign * probability
		t.nodeGradients[e.to] += sign * probability
	}
	return t.forward[last]
}

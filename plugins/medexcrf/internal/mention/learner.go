package mention

import (
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// A learner is one shard of an epoch.
type learner struct {
	*learn.AdaGrad
	dropout int32
	rand    *rand.PCG
	loss    float64

	lattice
	kept     encoded
	gradient []gap
}

func (l *learner) learn(e *encoded) {
	l.drop(e)
	l.loss += l.differentiate(&l.kept, 256/float32(256-l.dropout))
	from := int32(0)
	for _, u := range l.kept.units {
		features := l.kept.features[from:u.features]
		from = u.features
		for lane, g := range collect(l.gradient, u) {
			if -learn.Negligible < g && g < learn.Negligible {
				continue
			}
			for _, id := range features {
				l.Step(int(id)*lanes+lane, g)
			}
		}
	}
}

// drop leaves in l.kept a random part of e's features.
func (l *learner) drop(e *encoded) {
	kept := &l.kept
	kept.units, kept.prior, kept.gold = append(kept.units[:0], e.units...), e.prior, e.gold
	kept.features = slices.Grow(kept.features[:0], len(e.features))[:len(e.features)]
	from, n := int32(0), int32(0)
	var random uint64
	for i, u := range e.units {
		for j := from; j < u.features; j++ {
			if j%8 == 0 {
				random = l.rand.Uint64()
			}
			// A branch here would be mispredicted half the time.
			kept.features[n] = e.features[j]
			n -= (l.dropout - 1 - int32(uint8(random))) >> 31
			random >>= 8
		}
		from, kept.units[i].features = u.features, n
	}
}

// differentiate returns the negative log likelihood of e, with every weight
// multiplied by gain, and leaves in l.gradient its derivatives by the gaps' scores.
func (l *learner) differentiate(e *encoded, gain float32) float64 {
	l.gradient = append(l.gradient[:0], e.prior...)
	scores := l.gradient
	from := int32(0)
	for _, u := range e.units {
		var a, b, c, d, f, g, h float32
		for _, id := range e.features[from:u.features] {
			w := (*[lanes]float32)(l.Weights[int(id)*lanes:])
			a, b, c, d, f, g, h = a+w[0], b+w[1], c+w[2], d+w[3], f+w[4], g+w[5], h+w[6]
		}
		from = u.features
		spread(scores, u, &[lanes]float32{a * gain, b * gain, c * gain, d * gain, f * gain, g * gain, h * gain})
	}
	l.run(scores)
	loss := l.logPartition()
	for i, gold := range e.gold {
		loss -= float64(scores[i].start*gold.start + scores[i].end*gold.end + scores[i].inside*gold.inside)
		start, end, inside := l.marginal(i)
		scores[i] = gap{float32(start) - gold.start, float32(end) - gold.end, float32(inside) - gold.inside}
	}
	return loss
}

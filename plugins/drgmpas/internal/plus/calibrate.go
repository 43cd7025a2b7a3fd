package plus

import (
	"context"
	"math"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A calibration turns the network's probability p into how often such a link is right (Platt, 1999):
//
//	σ((1 + Stretch) · logit(p) + Shift)
//
// Its zero value changes nothing.
type calibration struct {
	Stretch float64 `json:"stretch"`
	Shift   float64 `json:"shift"`
}

func logit(p float32) float64 {
	const margin = 1e-5
	held := min(max(float64(p), margin), 1-margin)
	return math.Log(held / (1 - held))
}

func (c calibration) apply(p float32) float32 {
	if c == (calibration{}) {
		return p
	}
	return float32(1 / (1 + math.Exp(-(1+c.Stretch)*logit(p)-c.Shift)))
}

// A judgement is a link's score, and whether the link was right.
type judgement struct {
	score float32
	right bool
}

// leastJudgements is the fewest links of a kind that a calibration is fitted to.
const leastJudgements = 100

// fitCalibration maximises the likelihood by Newton's method. It starts from the slope 0, from which the method does not overshoot.
func fitCalibration(links []judgement) calibration {
	c := calibration{Stretch: -1}
	for range 25 {
		// A weak prior keeps the step finite when every link is right.
		dStretch, dShift, hxx, hx, h := c.Stretch, c.Shift, 1.0, 0.0, 1.0
		for _, link := range links {
			x, p := logit(link.score), float64(c.apply(link.score))
			miss, w := p-float64(count(link.right)), p*(1-p)
			dStretch, dShift, hxx, hx, h = dStretch+miss*x, dShift+miss, hxx+w*x*x, hx+w*x, h+w
		}
		determinant := hxx*h - hx*hx
		c = calibration{c.Stretch - (h*dStretch-hx*dShift)/determinant, c.Shift - (hxx*dShift-hx*dStretch)/determinant}
	}
	return calibration{math.Round(c.Stretch*1e3) / 1e3, math.Round(c.Shift*1e3) / 1e3}
}

// calibrate fits the scores of each kind of link that the dev corpus has enough of. The others keep the calibration that they had.
func (m *model) calibrate(ctx context.Context, job sdk.Job) error {
	gold := discourse.ReadDev(job.Dev, m.settings.Schema)
	var answered []*discourse.Document
	for _, d := range gold.Documents {
		blank := *d
		blank.Sentences = slices.Clone(d.Sentences)
		answered = append(answered, &blank)
	}
	fitted := m.settings.Calibration
	clear(m.settings.Calibration[:])
	if err := m.Analyse(ctx, answered, false); err != nil {
		return err
	}
	var links [linkKinds][]judgement
	for i, d := range answered {
		for j := range d.Sentences {
			s := &d.Sentences[j]
			for k, p := range s.Predicates {
				for _, a := range p.Arguments {
					if kind := m.kindOf(s, p.Word, a); gold.Labelled[a.Role] {
						right := slices.Contains(gold.Documents[i].Sentences[j].Predicates[k].Arguments, discourse.Argument{Role: a.Role, Word: a.Word})
						links[kind] = append(links[kind], judgement{a.Score, right})
					}
				}
			}
		}
	}
	for kind, judged := range links {
		if len(judged) >= leastJudgements {
			fitted[kind] = fitCalibration(judged)
		}
	}
	m.settings.Calibration = fitted
	return nil
}

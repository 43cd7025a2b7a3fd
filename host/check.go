package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// checkLayers notes steps that do not fit together, and tests that name what no step makes.
func (p *Pipeline) checkLayers(mistakes *config.Mistakes) {
	for i, s := range p.steps {
		for _, need := range s.Needs {
			if err := p.checkNeed(i, need); err != nil && !s.skipped {
				mistakes.Add(s.written.Place, "step %s needs %v", s.Name, err)
			}
		}
	}
	if len(p.steps) == 0 || slices.ContainsFunc(p.steps, func(s *step) bool { return !s.opened }) {
		return
	}
	for _, test := range p.written.Tests {
		for _, pattern := range slices.Concat(test.Expect, test.Reject) {
			pattern.Check(p.Makes(), mistakes)
		}
	}
}

// checkNeed finds who gives step i a layer. When no step does, the input must.
func (p *Pipeline) checkNeed(i int, need sdk.LayerSpec) error {
	for _, earlier := range slices.Backward(p.steps[:i]) {
		at := indexOf(earlier.Makes, need.Name)
		if !earlier.opened || earlier.skipped && at >= 0 {
			return nil // nothing is known of the layer
		}
		if at < 0 {
			continue
		}
		made := earlier.Makes[at]
		if !standardFits(need, made) {
			return fmt.Errorf("%s in the %s standard, and step %s makes them in the %s standard; use models of one standard for both",
				need.Name, need.Standard, earlier.Name, made.Standard)
		}
		if err := made.Covers(need); err != nil {
			return fmt.Errorf("more than step %s makes: %w; change that step's model or options", earlier.Name, err)
		}
		return nil
	}
	if indexOf(p.steps[i].Makes, need.Name) >= 0 {
		return nil // it fills in a layer of the input, whoever may remake that later
	}
	for _, later := range p.steps[i+1:] {
		if indexOf(later.Makes, need.Name) >= 0 && !later.skipped {
			return fmt.Errorf("%s, which only the later step %s makes; move that step before this one", need.Name, later.Name)
		}
	}
	return nil
}

// Test runs the tests that the pipeline carries. It returns how many there are, and a line for each unmet expectation.
func (p *Pipeline) Test(ctx context.Context) (tests int, failures []string, err error) {
	for _, test := range p.written.Tests {
		d := &sdk.Document{Text: test.Text}
		if err := p.Annotate(ctx, d); err != nil {
			return 0, nil, err
		}
		if d.Error != "" {
			failures = append(failures, fmt.Sprintf("%s: %s", test.Place, d.Error))
			continue
		}
		for _, pattern := range test.Expect {
			if !pattern.Matches(d) {
				failures = append(failures, fmt.Sprintf("%s: expected this span in %s, and there is none", pattern.Place, pattern.Layer.Text))
			}
		}
		for _, pattern := range test.Reject {
			if pattern.Matches(d) {
				failures = append(failures, fmt.Sprintf("%s: rejected this span in %s, and there is one", pattern.Place, pattern.Layer.Text))
			}
		}
	}
	return len(p.written.Tests), failures, nil
}

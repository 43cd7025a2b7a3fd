package paper

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// An objective returns its value at x and writes its gradient.
type objective func(x, gradient []float64) float64

// history is how many of its last steps L-BFGS remembers, as in CRF++.
const history = 5

// minimize improves x by up to that many steps of L-BFGS, and returns the value there. It has
// converged once as many steps as it remembers gain less than a part in 10,000.
func minimize(ctx context.Context, f objective, x []float64, steps int, progress func(done, total int)) (value float64, converged bool, err error) {
	// The optimiser asks for the value and the gradient apart, and one pass over the corpus gives both.
	var at []float64
	gradient, passes := make([]float64, len(x)), 0
	evaluate := func(x []float64) float64 {
		if !slices.Equal(at, x) {
			at, value, passes = append(at[:0], x...), f(x, gradient), passes+1
			progress(min(passes, steps), steps)
		}
		return value
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func:   evaluate,
		Grad:   func(to, x []float64) { evaluate(x); copy(to, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}, x, &optimize.Settings{
		MajorIterations: steps, GradientThreshold: 1e-6, Converger: &optimize.FunctionConverge{Relative: 1e-4, Iterations: history},
	}, &optimize.LBFGS{Store: history})
	if ctx.Err() != nil || result == nil {
		return 0, false, cmp.Or(ctx.Err(), err)
	}
	// The objective is convex, so a line search fails only where rounding hides all that is left to gain.
	copy(x, result.X)
	return result.F, result.Status != optimize.IterationLimit, nil
}

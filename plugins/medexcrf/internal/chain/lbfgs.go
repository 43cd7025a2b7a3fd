package chain

import (
	"context"
	"math"
)

// An objective returns its value at x and writes its gradient.
type objective func(x, gradient []float64) float64

// history is how many of its last steps L-BFGS remembers, as in CRF++.
const history = 5

// minimize improves x by up to that many steps of L-BFGS, and returns the value
// there. It has converged once three steps in a row gain less than a part in 10,000, as in CRF++.
func minimize(ctx context.Context, f objective, x []float64, steps int, progress func(done, total int)) (value float64, converged bool, err error) {
	gradient, direction := make([]float64, len(x)), make([]float64, len(x))
	value = f(x, gradient)
	var memory []correction
	for step, idle := 0, 0; step < steps; step++ {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		descend(direction, gradient, memory)
		slope := dot(direction, gradient)
		if !(slope < 0) {
			return value, true, nil
		}
		var c correction
		if len(memory) == history {
			c, memory = memory[0], memory[1:]
		}
		c.move, c.change = append(c.move[:0], x...), append(c.change[:0], gradient...)
		// Halve the step until it gains a fair part of what the slope promises.
		before := value
		for size := 1.0; ; size /= 2 {
			for i, from := range c.move {
				x[i] = from + size*direction[i]
			}
			if value = f(x, gradient); value <= before+1e-4*size*slope || size < 1e-10 {
				break
			}
		}
		for i := range x {
			c.move[i], c.change[i] = x[i]-c.move[i], gradient[i]-c.change[i]
		}
		// The objective is strictly convex, so only rounding makes this zero or less.
		if c.curvature = dot(c.move, c.change); c.curvature > 0 {
			memory = append(memory, c)
		}
		// The first steps after a start are short for want of history, not of room to improve.
		if idle++; before-value >= 1e-4*math.Abs(before) || step < history {
			idle = 0
		}
		if idle == 3 {
			return value, true, nil
		}
		progress(step+1, steps)
	}
	return value, false, nil
}

// A correction is one step, the change of the gradient over it, and their product.
type correction struct {
	move, change []float64
	curvature    float64
}

// descend writes the direction of the next step, by Nocedal's two loops.
func descend(direction, gradient []float64, memory []correction) {
	for i, g := range gradient {
		direction[i] = -g
	}
	var shares [history]float64
	for i := len(memory) - 1; i >= 0; i-- {
		shares[i] = dot(memory[i].move, direction) / memory[i].curvature
		addScaled(direction, -shares[i], memory[i].change)
	}
	var scale float64
	if n := len(memory); n > 0 {
		scale = memory[n-1].curvature / dot(memory[n-1].change, memory[n-1].change)
	} else {
		scale = 1 / max(1, math.Sqrt(dot(gradient, gradient)))
	}
	for i := range direction {
		direction[i] *= scale
	}
	for i, c := range memory {
		addScaled(direction, shares[i]-dot(c.change, direction)/c.curvature, c.move)
	}
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func addScaled(to []float64, scale float64, from []float64) {
	for i, x := range from {
		to[i] += scale * x
	}
}

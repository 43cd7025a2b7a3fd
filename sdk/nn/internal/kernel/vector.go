// Package kernel holds the inner loops of package nn. Each has a plain Go twin, and
// AVX2 or NEON assembly that is chosen at run time; the build tag purego leaves the assembly out.
// A value's result depends neither on its place in a slice nor on the rows beside it.
package kernel

import (
	"math"
	"unsafe"
)

//go:generate go run github.com/kaiseki-nlp/kaiseki/tools/kernels -out simd_amd64.s -neon simd_arm64.s -stubs simd.go -pkg kernel
//go:generate go run github.com/kaiseki-nlp/kaiseki/tools/kernels -wide -out wide_amd64.s -stubs wide_amd64.go -pkg kernel

// AddScaled adds scale * x to dst.
func AddScaled(dst, x []float32, scale float32) {
	x = x[:len(dst)]
	if useSIMD {
		addScaledSIMD(dst, x, scale)
		return
	}
	for i, v := range x {
		dst[i] += scale * v
	}
}

// Add adds x to dst.
func Add(dst, x []float32) { AddScaled(dst, x, 1) }

// AddProduct adds x * y to dst, value by value.
func AddProduct(dst, x, y []float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	if useSIMD {
		addProductSIMD(dst, x, y)
		return
	}
	for i, v := range x {
		dst[i] += v * y[i]
	}
}

// Mul sets dst to x * y, value by value. They may be the same slice.
func Mul(dst, x, y []float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	if useSIMD {
		mulSIMD(dst, x, y)
		return
	}
	for i, v := range x {
		dst[i] = v * y[i]
	}
}

// Dot returns the inner product of x and y.
func Dot(x, y []float32) float32 {
	y = y[:len(x)]
	if useSIMD {
		return dotSIMD(x, y)
	}
	var sum float32
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// A curve is shift + x·odd(x²)/even(x²), with x held between low and high. The
// coefficients run from the highest power down. The assembly knows the fields by their places.
type curve struct {
	low, high, shift float32
	odd              [5]float32
	even             [4]float32
}

// tanhCurve is a least-squares fit, within 2e-6 of tanh everywhere.
var tanhCurve = curve{
	low: -7, high: 7,
	odd:  [5]float32{-7.32270661e-09, 7.76800656e-06, 0.00277284554, 0.127858339, 0.999999704},
	even: [4]float32{0.000206789545, 0.0231710426, 0.461190498, 1},
}

// sigmoidCurve is 1/2 + tanh(x/2)/2.
var sigmoidCurve = func() curve {
	c := curve{low: 2 * tanhCurve.low, high: 2 * tanhCurve.high, shift: 0.5}
	for i, v := range tanhCurve.odd {
		c.odd[i] = v / float32(int(4)<<(2*(len(c.odd)-1-i)))
	}
	for i, v := range tanhCurve.even {
		c.even[i] = v / float32(int(1)<<(2*(len(c.even)-1-i)))
	}
	return c
}()

func squash(dst, x []float32, c *curve) {
	x = x[:len(dst)]
	if useSIMD {
		squashSIMD(dst, x, (*[12]float32)(unsafe.Pointer(c)))
		return
	}
	for i, v := range x {
		dst[i] = c.at(v)
	}
}

func (c *curve) at(x float32) float32 {
	x = min(max(x, c.low), c.high)
	s := x * x
	odd := (((c.odd[0]*s+c.odd[1])*s+c.odd[2])*s+c.odd[3])*s + c.odd[4]
	even := ((c.even[0]*s+c.even[1])*s+c.even[2])*s + c.even[3]
	return c.shift + x*odd/even
}

// Tanh sets dst to tanh(x). They may be the same slice.
func Tanh(dst, x []float32) { squash(dst, x, &tanhCurve) }

// Sigmoid sets dst to 1/(1+exp(-x)). They may be the same slice.
func Sigmoid(dst, x []float32) { squash(dst, x, &sigmoidCurve) }

// addSlope adds grad * (1-y)(y-low) to dst: the slope of both curves, by their lower limits.
func addSlope(dst, grad, y []float32, low float32) {
	grad, y = grad[:len(dst)], y[:len(dst)]
	if useSIMD {
		addSlopeSIMD(dst, grad, y, low, 1)
		return
	}
	for i, v := range y {
		dst[i] += grad[i] * ((1 - v) * (v - low))
	}
}

// AddTanhGrad adds to dst the gradient of x, given that of y = tanh(x).
func AddTanhGrad(dst, grad, y []float32) { addSlope(dst, grad, y, -1) }

// AddSigmoidGrad adds to dst the gradient of x, given that of y = sigmoid(x).
func AddSigmoidGrad(dst, grad, y []float32) { addSlope(dst, grad, y, 0) }

// ReLU sets dst to max(x, 0). They may be the same slice.
func ReLU(dst, x []float32) {
	x = x[:len(dst)]
	if useSIMD {
		reluSIMD(dst, x)
		return
	}
	for i, v := range x {
		dst[i] = max(v, 0)
	}
}

// AddReLUGrad adds to dst the gradient of x, given that of y = max(x, 0).
func AddReLUGrad(dst, grad, y []float32) {
	grad, y = grad[:len(dst)], y[:len(dst)]
	if useSIMD {
		addWherePositiveSIMD(dst, grad, y)
		return
	}
	for i, v := range y {
		if v > 0 {
			dst[i] += grad[i]
		}
	}
}

// An AdamStep holds the constants of one update. The assembly knows the fields by their places.
type AdamStep struct {
	// The gradient is Scale * grad + L2 * weight.
	Scale, L2 float32
	// MeanRate and SquareRate are 1-β₁ and 1-β₂.
	MeanRate, SquareRate float32
	// A weight becomes Keep * weight - Rate * mean / (√square + Epsilon).
	Epsilon, Rate, Keep float32
}

// Adam updates weights, and the running mean and mean square of their gradient.
func Adam(weights, grad, mean, square []float32, step *AdamStep) {
	grad, mean, square = grad[:len(weights)], mean[:len(weights)], square[:len(weights)]
	if useSIMD {
		adamSIMD(weights, grad, mean, square, (*[7]float32)(unsafe.Pointer(step)))
		return
	}
	for i, w := range weights {
		g := step.Scale*grad[i] + step.L2*w
		mean[i] += step.MeanRate * (g - mean[i])
		square[i] += step.SquareRate * (g*g - square[i])
		weights[i] = step.Keep*w - step.Rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+step.Epsilon)
	}
}

package learn

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Options says how to train a model of type M. Every field is optional.
type Options[M any] struct {
	// Name is the stage's name in reports of progress.
	Name string
	// Epochs is the most passes over the examples, 10 by default. Training stops after
	// Patience passes without a better Dev, unless that is 0.
	Epochs, Patience int
	// Rate is AdaGrad's learning rate, 0.1 by default.
	Rate float32
	// Dropout is the share of the features that is hidden at each step. From 0.2 to 0.5 suits most tasks.
	Dropout float32
	// Average makes the model the mean of the weights after each epoch so far, which varies less from one to the next.
	Average bool
	// MinCount is how often a feature must occur to get weights.
	MinCount int
	// MaxWeights limits the stored weights to the largest so many. One takes from 2 to 12 bytes.
	MaxWeights int
	// Labels fixes the order of the first labels, after those of Init. The others follow as the examples bring them.
	Labels []string
	// Init is a model to start from. It is left as it is, and the new model keeps its labels and features.
	Init *M
	// Dev returns a model's F1 in percent. The best epoch's model is kept, or without Dev the last.
	Dev func(context.Context, *M) (float64, error)
}

const (
	damping = 0.1
	// inheritedDamping slows the weights of an earlier model.
	inheritedDamping = 2
	// A feature that occurs this often has a weight for every column. A rarer one has
	// weights only for the columns that it occurs with, which saves most of the memory.
	commonCount = 8
	// So has any feature of a model with this few columns.
	fewColumns = 4
)

// A labelSet numbers labels in the order in which they come.
type labelSet struct {
	names   []string
	numbers map[string]int
}

func (s *labelSet) number(name string) int {
	n, ok := s.numbers[name]
	if !ok {
		if s.numbers == nil {
			s.numbers = map[string]int{}
		}
		n = len(s.names)
		s.numbers[name], s.names = n, append(s.names, name)
	}
	return n
}

func (s *labelSet) add(names []string) {
	for _, name := range names {
		s.number(name)
	}
}

// A census finds which weights a table in training needs.
type census struct {
	rows    map[uint32]int32
	counts  []int32
	columns [][]int32
}

// see counts features as occurring with some columns, and appends their rows.
func (c *census) see(rows []int32, features []Key, columns ...int32) []int32 {
	for _, k := range features {
		row := c.row(k.id())
		c.counts[row]++
		if rows = append(rows, row); c.counts[row] < commonCount {
			c.support(row, columns...)
		}
	}
	return rows
}

func (c *census) row(id uint32) int32 {
	row, ok := c.rows[id]
	if !ok {
		if c.rows == nil {
			c.rows = map[uint32]int32{}
		}
		row = int32(len(c.counts))
		c.rows[id], c.counts, c.columns = row, append(c.counts, 0), append(c.columns, nil)
	}
	return row
}

func (c *census) support(row int32, columns ...int32) {
	for _, column := range columns {
		if at, found := slices.BinarySearch(c.columns[row], column); !found {
			c.columns[row] = slices.Insert(c.columns[row], at, column)
		}
	}
}

// sparseWeights is a table in training.
type sparseWeights struct {
	*AdaGrad
	width int
	// Row r has the weights from starts[r] up to starts[r+1], and columns gives the column of each.
	starts, columns []int32
	// ids holds the features' ids in order, and rows the row of each.
	ids  []uint32
	rows []int32
	// active is scratch for the columns that a step moves.
	active []int
}

// weights lays out the table. The columns of an earlier table, if there is one, move to those that renumber gives.
func (c *census) weights(width, minCount int, rate float32, earlier *table, renumber []int) *sparseWeights {
	var inherited []cell
	for row, count := range c.counts {
		if int(count) < minCount {
			c.counts[row], c.columns[row] = 0, nil
		}
	}
	if earlier != nil {
		for e := range earlier.cells() {
			e.column = renumber[e.column]
			c.support(c.row(e.id), int32(e.column))
			inherited = append(inherited, e)
		}
	}
	w := &sparseWeights{width: width, starts: []int32{0}, ids: slices.Sorted(maps.Keys(c.rows))}
	for row, columns := range c.columns {
		if c.counts[row] >= commonCount || c.counts[row] > 0 && width <= fewColumns {
			for column := range int32(width) {
				w.columns = append(w.columns, column)
			}
		} else {
			w.columns = append(w.columns, columns...)
		}
		w.starts = append(w.starts, int32(len(w.columns)))
	}
	for _, id := range w.ids {
		w.rows = append(w.rows, c.rows[id])
	}
	w.AdaGrad = NewAdaGrad(len(w.columns), rate, damping)
	start := make([]float32, len(w.columns))
	for _, e := range inherited {
		row := c.rows[e.id]
		at, _ := slices.BinarySearch(w.columns[w.starts[row]:w.starts[row+1]], int32(e.column))
		start[int(w.starts[row])+at] = e.weight
	}
	w.Inherit(start, inheritedDamping)
	return w
}

// addScores adds gain times the weights of some rows to a score for each column.
func (w *sparseWeights) addScores(scores []float32, rows []int32, gain float32) {
	for _, row := range rows {
		from, to := w.starts[row], w.starts[row+1]
		weights := w.Weights[from:to]
		if len(weights) == w.width && w.width >= 8 {
			nn.AddScaled(scores, weights, gain)
			continue
		}
		for i, column := range w.columns[from:to] {
			scores[column] += gain * weights[i]
		}
	}
}

// step moves some rows against the derivatives of the loss by the columns' scores.
func (w *sparseWeights) step(rows []int32, derivatives []float32) {
	w.active = w.active[:0]
	for column, d := range derivatives {
		if d <= -Negligible || d >= Negligible {
			w.active = append(w.active, column)
		}
	}
	if len(w.active) == 0 {
		return
	}
	for _, row := range rows {
		from, to := int(w.starts[row]), int(w.starts[row+1])
		if to-from == w.width {
			for _, column := range w.active {
				w.Step(from+column, derivatives[column])
			}
			continue
		}
		for i, column := range w.columns[from:to] {
			w.Step(from+i, derivatives[column])
		}
	}
}

// table returns the current weights, or the largest so many, as they are stored.
func (w *sparseWeights) table(most int) *table {
	least := largest(w.Weights) / math.MaxInt8 / 2
	if 0 < most && most < len(w.Weights) {
		var sizes []float32
		for _, weight := range w.Weights {
			if size := max(weight, -weight); size > least {
				sizes = append(sizes, size)
			}
		}
		if slices.Sort(sizes); most < len(sizes) {
			least = sizes[len(sizes)-1-most]
		}
	}
	var cells []cell
	for i, row := range w.rows {
		for at := w.starts[row]; at < w.starts[row+1]; at++ {
			if weight := w.Weights[at]; weight > least || -weight > least {
				cells = append(cells, cell{w.ids[i], int(w.columns[at]), weight})
			}
		}
	}
	return newTable(cells)
}

// appendKept appends the rows that dropout leaves.
func appendKept(kept, rows []int32, dropout float32, rng *rand.Rand) []int32 {
	n, threshold := len(kept), int(dropout*256)
	kept = append(kept, rows...)
	var random uint64
	for i, row := range rows {
		if i%8 == 0 {
			random = rng.Uint64()
		}
		// A branch here would often be mispredicted.
		kept[n] = row
		n -= (threshold - 1 - int(uint8(random))) >> 63
		random >>= 8
	}
	return kept[:n]
}

func (o *Options[M]) rate() float32 { return cmp.Or(o.Rate, 0.1) }

// gain makes up for the features that dropout hides.
func (o *Options[M]) gain() float32 { return 1 / (1 - o.Dropout) }

// fit trains the vectors, and returns the model that store makes of the best epoch's.
func (o *Options[M]) fit(ctx context.Context, run *train.Run, epoch func(context.Context, train.Epoch) (float64, error), store func() *M, vectors ...*AdaGrad) (*M, error) {
	stage := train.Stage[float32]{Name: o.Name, Epochs: cmp.Or(o.Epochs, 10), Patience: o.Patience, Epoch: epoch}
	for _, v := range vectors {
		stage.Weights, stage.State = append(stage.Weights, v.Weights), append(stage.State, v.Squares)
	}
	if o.Average {
		average(&stage)
	}
	if o.Dev != nil {
		stage.Dev = func(ctx context.Context) (float64, error) { return o.Dev(ctx, store()) }
	}
	if _, err := train.Fit(ctx, run, stage); err != nil {
		return nil, err
	}
	return store(), nil
}

// average has a stage's weights hold their running mean between epochs, while those in training wait in its state.
// Later epochs count for more.
func average(stage *train.Stage[float32]) {
	var waiting [][]float32
	for _, weights := range stage.Weights {
		waiting = append(waiting, slices.Clone(weights))
	}
	stage.State = append(stage.State, waiting...)
	epoch, all := stage.Epoch, stage.Weights
	exchange := func(share float32) {
		for v, weights := range all {
			for i, other := range waiting[v] {
				weights[i], waiting[v][i] = other+float32(share*(weights[i]-other)), weights[i]
			}
		}
	}
	stage.Epoch = func(ctx context.Context, e train.Epoch) (float64, error) {
		exchange(0)
		defer exchange(2 / float32(e.Number+1))
		return epoch(ctx, e)
	}
}

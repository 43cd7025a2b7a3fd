package learn

import (
	"cmp"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// A CRF is a linear-chain conditional random field (Lafferty et al., 2001). One from [TrainTagger] has a tag for
// each label. One from [TrainSpans] has the BIOES tags of each label, and allows only the paths that spell whole spans.
// Run it with a [Lattice].
type CRF struct {
	scheme
	table *table
	// transitions has the score of each tag, in rows, followed by each, in columns.
	// The last row is the start of the sequence, and the last column its end.
	transitions *tensor.Dense
	chain       chain
}

// A Span covers the positions from Start up to End.
type Span struct {
	Start, End int
	Label      string
	// Probability is that of exactly this span with this label. Training ignores it.
	Probability float64
}

// Outside is the tag of a position that is in no span.
const Outside = 0

// A scheme says which tags a set of labels has, and which may follow which. For spans they are
// Outside; S and B of each label; and then I and E of each. So the tags that may follow any one are a range.
type scheme struct {
	labels []string
	spans  bool
}

func (s scheme) tags() int {
	if s.spans {
		return 1 + 4*len(s.labels)
	}
	return len(s.labels)
}

func (s scheme) single(label int) int { return 1 + 2*label }
func (s scheme) begin(label int) int  { return 2 + 2*label }
func (s scheme) inside(label int) int { return 1 + 2*len(s.labels) + 2*label }
func (s scheme) end(label int) int    { return 2 + 2*len(s.labels) + 2*label }

// labelOf returns the label of any tag of a span.
func (s scheme) labelOf(tag int) int { return (tag - 1) / 2 % len(s.labels) }

// tagAt returns the tag of position i of a span.
func (s scheme) tagAt(i, start, end, label int) int {
	switch {
	case end-start == 1:
		return s.single(label)
	case i == start:
		return s.begin(label)
	case i == end-1:
		return s.end(label)
	}
	return s.inside(label)
}

// A successors holds the tags from lo up to hi that may follow a tag, and whether the sequence may end there.
type successors struct {
	lo, hi int
	final  bool
}

// successors returns those of each tag, and last those of the start.
func (s scheme) successors() []successors {
	if !s.spans {
		return slices.Repeat([]successors{{0, s.tags(), true}}, s.tags()+1)
	}
	all := slices.Repeat([]successors{{0, s.inside(0), true}}, s.tags()+1)
	for label := range s.labels {
		open := successors{s.inside(label), s.end(label) + 1, false}
		all[s.begin(label)], all[s.inside(label)] = open, open
	}
	return all
}

// renumbering returns the tag in s of each tag of an earlier scheme, whose labels are the first of s, and last that of the ends.
func (s scheme) renumbering(earlier scheme) []int {
	tags := make([]int, earlier.tags(), earlier.tags()+1)
	for tag := range tags {
		if tags[tag] = tag; s.spans && tag >= earlier.inside(0) {
			tags[tag] += s.inside(0) - earlier.inside(0)
		}
	}
	return append(tags, s.tags())
}

// A chain is the transitions of a CRF, as a lattice reads them.
type chain struct {
	tags       int
	next       []successors
	scores     []float32
	potentials []float64
}

func newChain(s scheme, scores []float32) chain {
	c := chain{s.tags(), s.successors(), scores, make([]float64, len(scores))}
	c.refresh()
	return c
}

// refresh computes the potentials of the scores. That of a sequence's end is zero where it may not end.
func (c *chain) refresh() {
	for from, next := range c.next {
		row := from * (c.tags + 1)
		for to := next.lo; to < next.hi; to++ {
			c.potentials[row+to] = Exp(c.scores[row+to])
		}
		if next.final {
			c.potentials[row+c.tags] = Exp(c.scores[row+c.tags])
		}
	}
}

func (c *chain) potential(from, to int) float64 { return c.potentials[from*(c.tags+1)+to] }

func newCRF(s scheme, t *table, transitions *tensor.Dense) *CRF {
	return &CRF{s, t, transitions, newChain(s, transitions.Float32s())}
}

// Labels returns the labels. Those of a tagger are in the order of its tags. The caller must not change them.
func (c *CRF) Labels() []string { return c.labels }

// Relabelled returns a CRF of spans with other labels, to train from. Each starts with the weights of the
// label of c that sources gives for it, if any. The weights of a label that is no source are gone.
func (c *CRF) Relabelled(labels []string, sources map[string]string) *CRF {
	s := scheme{labels, true}
	// from has the tag of c that each tag copies, or -1, and last that of the ends.
	from := slices.Repeat([]int{-1}, s.tags()+1)
	from[Outside], from[s.tags()] = Outside, c.tags()
	for label, name := range labels {
		if source := slices.Index(c.labels, sources[name]); source >= 0 {
			from[s.single(label)], from[s.begin(label)] = c.single(source), c.begin(source)
			from[s.inside(label)], from[s.end(label)] = c.inside(source), c.end(source)
		}
	}
	transitions := make([]float32, len(from)*len(from))
	for at := range transitions {
		if a, b := from[at/len(from)], from[at%len(from)]; a >= 0 && b >= 0 {
			transitions[at] = c.chain.scores[a*(c.tags()+1)+b]
		}
	}
	copies := make([][]int, c.tags())
	for tag, source := range from[:s.tags()] {
		if source >= 0 {
			copies[source] = append(copies[source], tag)
		}
	}
	var cells []cell
	for old := range c.table.cells() {
		for _, tag := range copies[old.column] {
			cells = append(cells, cell{old.id, tag, old.weight})
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.id, b.id), a.column-b.column) })
	return newCRF(s, newTable(cells), tensor.New(tensor.WithShape(len(from), len(from)), tensor.WithBacking(transitions)))
}

// Save stores the CRF in arrays whose names start with name.
func (c *CRF) Save(f *modelfile.File, name string) {
	f.PutStrings(name+".labels", c.labels)
	f.PutTensor(name+".transitions", c.transitions)
	c.table.save(f, name)
}

// LoadCRF returns what Save stored. Its weights lie in the file's own bytes.
func LoadCRF(f *modelfile.File, name string) (*CRF, error) {
	labels, labelsErr := loadLabels(f, name)
	t, tableErr := loadTable(f, name)
	transitions, transitionsErr := modelfile.GetTensor[float32](f, name+".transitions", -1, -1)
	if err := cmp.Or(labelsErr, tableErr, transitionsErr); err != nil {
		return nil, err
	}
	s := scheme{labels: labels, spans: transitions.Shape()[0] != len(labels)+1}
	if len(labels) == 0 || !slices.Equal(transitions.Shape(), []int{s.tags() + 1, s.tags() + 1}) {
		return nil, errDamaged
	}
	return newCRF(s, t, transitions), nil
}

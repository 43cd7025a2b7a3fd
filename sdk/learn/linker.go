package learn

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Linker scores pairs of spans, and gives each pair one role or none. It considers only pairs with
// labels that its corpus links, and no further apart than there, so its time is linear in the spans.
type Linker struct {
	// classifier has the empty label first, for no link.
	classifier *Classifier
	// reach gives, for a pair of labels, the most spans by which a link's ends may be apart.
	reach map[Key]int32
}

// maxReach is the most spans by which the ends of any link may be apart.
const maxReach = 32

// A Link goes from one span to another, each given by its index.
type Link struct {
	From, To int
	Role     string
	// Probability is that of this role for this pair. Training ignores it.
	Probability float64
}

// A Passage is a sentence or a document with its spans, in order of their starts.
type Passage struct {
	// Words has the key of each word or character, which are the positions that the spans count.
	Words []Key
	Spans []Span
	// Extra, if not nil, appends features of the caller's own for a pair of spans.
	Extra func(features []Key, from, to int) []Key
}

// A LinkExample is a passage with all its links.
type LinkExample struct {
	Passage
	Links []Link
	// Weight is how much the example counts. Zero means 1.
	Weight float32
}

// Roles returns the roles of links. The caller must not change them.
func (l *Linker) Roles() []string { return l.classifier.labels[1:] }

// AppendLinks appends the likeliest role of each pair, if its probability is at least least, by From and then by To.
func (l *Linker) AppendLinks(links []Link, p Passage, least float64) []Link {
	var features []Key
	scores := make([]float32, len(l.classifier.labels))
	for from, to := range l.candidates(p) {
		features = p.appendFeatures(features[:0], from, to)
		clear(scores)
		l.classifier.AddScores(scores, features)
		Softmax(scores)
		role := slices.Index(scores[1:], slices.Max(scores[1:]))
		if probability := float64(scores[1+role]); probability >= least {
			links = append(links, Link{from, to, l.Roles()[role], probability})
		}
	}
	return links
}

func (p Passage) labelPair(from, to int) Key {
	return String(p.Spans[from].Label).With(0).With(String(p.Spans[to].Label))
}

func apart(from, to int) int32 { return int32(max(from-to, to-from)) }

func (l *Linker) candidates(p Passage) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := range p.Spans {
			for to := max(0, from-maxReach); to < min(len(p.Spans), from+maxReach+1); to++ {
				if to != from && apart(from, to) <= l.reach[p.labelPair(from, to)] && !yield(from, to) {
					return
				}
			}
		}
	}
}

// The features see this many positions from each end of the gap between two spans, and this many outside them.
const gapWindow, outerWindow = 12, 4

func (p Passage) word(i int) Key {
	if i < 0 || i >= len(p.Words) {
		return 0
	}
	return p.Words[i]
}

// phrase returns the key of the positions from start up to end, or of the last few.
func (p Passage) phrase(start, end int) (k Key) {
	for i := max(start, end-gapWindow); i < end; i++ {
		k = k.With(p.word(i))
	}
	return k
}

func (p Passage) appendFeatures(features []Key, from, to int) []Key {
	kind := p.labelPair(from, to).With(Key(cmp.Compare(from, to)))
	add := func(template, value Key) { features = append(features, kind.With(template).With(value)) }
	left, right := p.Spans[min(from, to)], p.Spans[max(from, to)]
	gap := max(0, right.Start-left.End)
	distance := Key(bits.Len(uint(gap * gap)))
	// Spans between the two that could take the place of either make a link less likely.
	var likeLeft, likeRight Key
	for _, between := range p.Spans[min(from, to)+1 : max(from, to)] {
		add(1, String(between.Label))
		if between.Label == left.Label {
			likeLeft = min(likeLeft+1, 2)
		}
		if between.Label == right.Label {
			likeRight = min(likeRight+1, 2)
		}
	}
	rivals := likeLeft<<2 | likeRight
	leftText, rightText := p.phrase(left.Start, left.End), p.phrase(right.Start, right.End)
	add(2, 0)
	add(3, distance)
	add(4, Key(min(apart(from, to), 8)))
	add(5, rivals<<8|distance)
	add(6, leftText)
	add(7, rightText)
	add(8, leftText.With(0).With(rightText))
	add(9, p.word(left.End-1))
	add(10, p.word(right.End-1))
	add(11, p.word(left.End).With(rivals).With(p.word(right.End)))
	if gap <= gapWindow {
		add(12, p.phrase(left.End, right.Start))
	}
	for n := 1; n <= outerWindow; n++ {
		add(13, p.phrase(left.Start-n, left.Start))
		add(14, p.phrase(left.End, left.End+n))
		add(15, p.phrase(right.Start-n, right.Start))
		add(16, p.phrase(right.End, right.End+n))
		add(17, p.word(right.End+n-1))
	}
	for i := left.End; i < right.Start; i++ {
		if i == left.End+gapWindow {
			i = max(i, right.Start-gapWindow)
		}
		add(18, p.word(i))
		add(19, p.phrase(i-1, i+1))
	}
	if p.Extra != nil {
		features = p.Extra(features, from, to)
	}
	return features
}

// TrainLinker learns a linker as the next stage of a run. It also returns how many links it could not learn from:
// those whose ends are the same span or more than 32 spans apart, and any after the first of a pair.
func TrainLinker(ctx context.Context, run *train.Run, examples []LinkExample, o Options[Linker]) (linker *Linker, unusable int, err error) {
	l := &Linker{reach: map[Key]int32{}}
	options := Options[Classifier]{
		Name: o.Name, Epochs: o.Epochs, Patience: o.Patience, Rate: o.Rate, Dropout: o.Dropout, Average: o.Average,
		MinCount: o.MinCount, MaxWeights: o.MaxWeights, Labels: append([]string{""}, o.Labels...),
	}
	if o.Init != nil {
		l.reach, options.Init = maps.Clone(o.Init.reach), o.Init.classifier
	}
	if o.Dev != nil {
		options.Dev = func(ctx context.Context, c *Classifier) (float64, error) { return o.Dev(ctx, &Linker{c, l.reach}) }
	}
	roles := make([]map[[2]int]string, len(examples))
	for i, e := range examples {
		roles[i] = map[[2]int]string{}
		for _, link := range e.Links {
			pair, distance := [2]int{link.From, link.To}, apart(link.From, link.To)
			if distance == 0 || distance > maxReach || link.Role == "" || roles[i][pair] != "" {
				unusable++
				continue
			}
			// New text has links a little longer than any in the corpus.
			labels := e.labelPair(link.From, link.To)
			roles[i][pair], l.reach[labels] = link.Role, max(l.reach[labels], distance+2)
		}
	}
	if len(l.reach) == 0 {
		return nil, unusable, errors.New("there are no links to learn from")
	}
	t := newClassifierTrainer(options)
	var features []Key
	for i, e := range examples {
		for from, to := range l.candidates(e.Passage) {
			features = e.appendFeatures(features[:0], from, to)
			t.add(Example{Features: features, Label: roles[i][[2]int{from, to}], Weight: e.Weight})
		}
	}
	if l.classifier, err = t.fit(ctx, run, options); err != nil {
		return nil, unusable, err
	}
	return l, unusable, nil
}

// Save stores the linker in arrays whose names start with name.
func (l *Linker) Save(f *modelfile.File, name string) {
	var reach []uint64
	for _, labels := range slices.Sorted(maps.Keys(l.reach)) {
		reach = append(reach, uint64(labels), uint64(l.reach[labels]))
	}
	modelfile.Put(f, name+".reach", reach, len(l.reach), 2)
	l.classifier.Save(f, name)
}

// LoadLinker returns what Save stored. Its weights lie in the file's own bytes.
func LoadLinker(f *modelfile.File, name string) (*Linker, error) {
	classifier, classifierErr := LoadClassifier(f, name)
	reach, reachErr := modelfile.GetTensor[uint64](f, name+".reach", -1, 2)
	if err := cmp.Or(classifierErr, reachErr); err != nil {
		return nil, err
	}
	if len(classifier.labels) < 2 {
		return nil, errDamaged
	}
	l := &Linker{classifier, map[Key]int32{}}
	for pair := range slices.Chunk(reach.Uint64s(), 2) {
		l.reach[Key(pair[0])] = int32(pair[1])
	}
	return l, nil
}

// Package plus is drgm-plus, the default variant. One encoder reads each sentence for all its
// predicates; a parser finds its phrases; and a grid of predicates by candidates, which
// reach into earlier sentences, decides all the slots together.
package plus

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// Name is the variant's name.
const Name = "drgm-plus"

// version counts the layouts of this variant's settings and arrays.
const version = 1

type settings struct {
	Schema discourse.Schema `json:"schema"`
	Shape  shape            `json:"shape"`
	// Relations lists the labels of dependencies, the commonest first.
	Relations []string `json:"relations"`
}

type model struct {
	settings   settings
	vocabulary vocabulary
	lexicon    lexicon

	params  *nn.Params
	encoder encoder
	finder  perceptron
	parser  *parser // nil if the schema has no phrases
	grid    grid
}

// Open loads a model where it lies.
func Open(f *modelfile.File) (discourse.Model, error) {
	m, err := loadTables(f)
	if err != nil {
		return nil, err
	}
	return m, m.build(nn.LoadParams(f))
}

// loadTables returns a model that lacks only its network.
func loadTables(f *modelfile.File) (*model, error) {
	if err := f.CheckVersion(version); err != nil {
		return nil, err
	}
	features, featuresErr := loadTrie(f, "vocabulary.features")
	ranks, ranksErr := modelfile.Get[uint8](f, "vocabulary.ranks")
	lexicon, lexiconErr := loadLexicon(f)
	m := &model{vocabulary: vocabulary{features, ranks}, lexicon: lexicon}
	return m, cmp.Or(f.Settings(&m.settings), featuresErr, ranksErr, lexiconErr)
}

func (m *model) build(ps *nn.Params) error {
	s := m.settings.Shape
	m.params, m.encoder, m.grid = ps, newEncoder(ps, s, m.vocabulary, m.lexicon), newGrid(ps, s)
	m.finder = newPerceptron(ps, "finder", s.unitWidth(), 48, 2)
	if m.settings.Schema.Phrases {
		m.parser = newParser(ps, s, m.settings.Relations)
	}
	return ps.Err()
}

func (m *model) save(source sdk.Source) (*modelfile.File, error) {
	f := modelfile.New(discourse.Plugin, Name, version, source)
	modelfile.Put(f, "vocabulary.features", m.vocabulary.features.Data())
	modelfile.Put(f, "vocabulary.ranks", m.vocabulary.ranks)
	m.lexicon.save(f)
	m.params.Save(f)
	return f, f.SetSettings(m.settings)
}

func (m *model) Schema() discourse.Schema { return m.settings.Schema }

func (m *model) Analyse(ctx context.Context, docs []*discourse.Document, find bool) error {
	var s speller
	var waiting []*passage
	var total size
	for _, d := range docs {
		for p := range m.passages(&s, d) {
			if len(waiting) > 0 && !total.plus(p.size).fits(smallPass) {
				if err := ctx.Err(); err != nil {
					return err
				}
				m.analyse(waiting, find)
				waiting, total = waiting[:0], size{}
			}
			waiting, total = append(waiting, p), total.plus(p.size)
		}
	}
	m.analyse(waiting, find)
	return nil
}

func (m *model) analyse(passages []*passage, find bool) {
	t, b := nn.NewTape(), newBatch(passages)
	defer t.Release()
	_, slots := m.run(t, b, find)
	for _, s := range b.sentences {
		if s.context {
			continue
		}
		if m.parser != nil {
			s.Phrases = s.phrases
		}
		s.Predicates = make([]discourse.Predicate, len(s.predicates))
		for p, unit := range s.predicates {
			s.Predicates[p].Word = candidate{s, unit}.word()
			s.decide(p, slots)
		}
	}
}

// run takes a batch through the network. In learning it adds every loss but the grid's.
func (m *model) run(t *nn.Tape, b *batch, find bool) (firstRound, slots *nn.Matrix) {
	e := m.encoder.encode(t, b, m.lexicon)
	if find {
		m.findPredicates(t, b, e)
	} else {
		m.takePredicates(t, b, e)
	}
	if m.parser != nil {
		return m.grid.fill(t, b, e, m.parser.parse(t, b, e))
	}
	for _, s := range b.sentences {
		s.cut(func(word int) bool { return s.units[s.unitOf[word]].head == word })
	}
	return m.grid.fill(t, b, e, nil)
}

func (m *model) findPredicates(t *nn.Tape, b *batch, e encoding) {
	logits := m.finder.apply(t, e.units)
	for _, s := range b.sentences {
		for i, u := range s.units {
			if row := logits.Row(s.unitRow + i); u.content && row[1] > row[0] {
				s.predicates = append(s.predicates, i)
			}
		}
	}
}

func (m *model) takePredicates(t *nn.Tape, b *batch, e encoding) {
	labels := make([]int, b.units)
	for _, s := range b.sentences {
		for _, p := range s.Predicates {
			unit := s.unitOf[p.Word-s.Start]
			s.predicates, labels[s.unitRow+unit] = append(s.predicates, unit), 1
		}
	}
	if t.Learning() {
		t.CrossEntropy(m.finder.apply(t, e.units), labels, finderWeight)
	}
}

// A link raises F1 when its probability is over about half of that F1. These are the
// least for a word of the predicate's sentence and of an earlier one.
const leastScore, leastEarlierScore float32 = 0.42, 0.2

// decide fills a predicate's slots, the surest first, and no two with one word.
func (a *analysis) decide(predicate int, slots *nn.Matrix) {
	type choice struct {
		role int
		discourse.Argument
	}
	p, choices := &a.Predicates[predicate], make([]choice, 0, 8)
	for column, c := range a.candidates {
		least := leastScore
		if c.of != a {
			least = leastEarlierScore
		}
		for role, score := range slots.Row(a.cell(predicate, column)) {
			if score >= least && c.word() != p.Word {
				choices = append(choices, choice{role, discourse.Argument{Word: c.word(), Score: score}})
			}
		}
	}
	slices.SortStableFunc(choices, func(x, y choice) int { return cmp.Compare(y.Score, x.Score) })
	for _, c := range choices {
		taken := slices.ContainsFunc(p.Slots[:], func(slot []discourse.Argument) bool { return slot != nil && slot[0].Word == c.Word })
		if !taken && p.Slots[c.role] == nil {
			p.Slots[c.role] = []discourse.Argument{c.Argument}
		}
	}
}

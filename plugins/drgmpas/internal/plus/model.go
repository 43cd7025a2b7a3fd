// Package plus is drgm-plus, the default variant. One encoder reads each sentence for all its
// predicates; a parser finds its phrases; and a grid of predicates by candidates, which
// reach into earlier sentences, decides all the slots together.
package plus

import (
	"cmp"
	"context"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// Name is the variant's name.
const Name = "drgm-plus"

// version counts the layouts of this variant's settings and arrays.
const version = 2

type settings struct {
	Schema discourse.Schema `json:"schema"`
	Shape  shape            `json:"shape"`
	// Relations lists the labels of dependencies, the commonest first.
	Relations []string `json:"relations"`
	// Calibration is fitted on the dev corpus, for each kind of link.
	Calibration [linkKinds]calibration `json:"calibration,omitzero"`
}

type model struct {
	settings   settings
	vocabulary vocabulary
	lexicon    lexicon
	cache      *wordCache

	params  *nn.Params
	encoder encoder
	finder  perceptron
	parser  *parser // nil if the schema has no phrases
	pruner  *pruner // may be nil
	grid    grid
}

// Open loads a model, to run in int8.
func Open(f *modelfile.File) (discourse.Model, error) {
	m, err := loadTables(f)
	if err != nil {
		return nil, err
	}
	weights, err := weightsOf(f)
	if err != nil {
		return nil, err
	}
	if err := m.build(nn.LoadParams(weights)); err != nil {
		return nil, err
	}
	m.params.Quantize()
	m.cache = &wordCache{}
	return m, nil
}

// weightsOf returns a model's weights in float32, as version 1 stores them.
func weightsOf(f *modelfile.File) (*modelfile.File, error) {
	if f.Version == 1 {
		return f, nil
	}
	return learn.ExpandParams(f)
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
	m.settings.Shape.Joint = mostJoint // which version 1 does not say
	return m, cmp.Or(f.Settings(&m.settings), featuresErr, ranksErr, lexiconErr)
}

func (m *model) build(ps *nn.Params) error {
	s, schema := m.settings.Shape, m.settings.Schema
	m.params, m.encoder, m.grid = ps, newEncoder(ps, s, m.vocabulary, m.lexicon), newGrid(ps, s, len(schema.Roles), len(schema.Implied.Values))
	m.finder = newPerceptron(ps, "finder", s.unitWidth(), 48, 2)
	if s.Pruner > 0 {
		m.pruner = newPruner(ps, s)
	}
	if schema.Phrases {
		m.parser = newParser(ps, s, m.settings.Relations)
	}
	return ps.Err()
}

func (m *model) save(source sdk.Source) (*modelfile.File, error) {
	f := modelfile.New(discourse.Plugin, Name, version, source)
	modelfile.Put(f, "vocabulary.features", m.vocabulary.features.Data())
	modelfile.Put(f, "vocabulary.ranks", m.vocabulary.ranks)
	m.lexicon.save(f)
	learn.SaveParams(f, m.params)
	return f, f.SetSettings(m.settings)
}

func (m *model) Schema() discourse.Schema { return m.settings.Schema }

func (m *model) Analyse(ctx context.Context, docs []*discourse.Document, find bool) error {
	r := wordReader{model: m}
	var waiting []*passage
	var total size
	for _, d := range docs {
		for p := range r.passages(d) {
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

// analyse encodes some passages together, which suits the recurrent layers, and then answers
// for a few at a time, so that the grid's many matrices stay in the processor's cache.
func (m *model) analyse(passages []*passage, find bool) {
	t := nn.NewTape()
	defer t.Release()
	rest := m.encoder.encode(t, newBatch(passages), m.lexicon, m.cache)
	for len(passages) > 0 {
		n := 0
		for words := 0; n < len(passages) && words < gridWords; n++ {
			words += passages[n].words
		}
		b := newBatch(passages[:n])
		var e encoding
		e, rest = rest.split(b)
		t.Scope(func() { m.answer(b, m.run(t, b, e, find)) })
		passages = passages[n:]
	}
}

func (m *model) answer(b *batch, scores scores) {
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
			m.decide(s, p, scores)
		}
	}
}

// run takes an encoded batch through the rest of the network. In learning it adds every loss but the grid's.
func (m *model) run(t *nn.Tape, b *batch, e encoding, find bool) scores {
	if find {
		m.findPredicates(t, b, e)
	} else {
		m.takePredicates(t, b, e)
	}
	m.pruner.listCandidates(t, b, e)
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

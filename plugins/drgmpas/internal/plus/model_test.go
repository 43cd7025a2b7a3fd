package plus

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/sample"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

func untrained(t *testing.T, docs ...*sdk.Document) (*model, discourse.Corpus) {
	t.Helper()
	job := sdk.Job{Train: docs, Raw: slices.Repeat(docs, 2), Options: sdk.Values{"width": "6"}}
	run, err := train.NewRun(job)
	if err != nil {
		t.Fatal(err)
	}
	m, corpus, err := prepare(t.Context(), run, job, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.build(nn.NewParams(1)); err != nil {
		t.Fatal(err)
	}
	return m, corpus
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	m, corpus := untrained(t, sample.Corpus()...)
	// The parser's choices are steps in the loss, so make them firm: every word a phrase, far from a tie.
	m.parser.unitCut.Bias.Row(0)[1], m.parser.relation.Bias.Row(0)[0] = 3, 3
	// A ReLU has a kink at zero, and no gradient below it. In a network this narrow, biases must keep these layers off both.
	for i := range furtherWidth {
		m.grid.furtherHidden.Bias.Row(0)[i] = float32(i%2) - 0.3
	}
	copy(m.grid.implied.hidden.Bias.Row(0), []float32{1, 1})
	copy(m.parser.dependent.Bias.Row(0), []float32{2, -2, 2, -2})
	l := newLearner(m, corpus, sdk.Job{})
	passages := []*passage{l.Examples[0], l.Examples[4]}
	if err := nn.CheckGradients(m.params, func(t *nn.Tape) { l.learn(t, passages) }); err != nil {
		t.Error(err)
	}
}

func TestPassagesAreBoundedAndAnswerForEachSentenceOnce(t *testing.T) {
	m, _ := untrained(t, sample.Corpus()...)
	for name, marked := range map[string]string{
		"short sentences":  strings.Repeat("太郎 は|寝た 。\n", 2000),
		"one long":         strings.Repeat("薬 を|飲んで|", 2000),
		"only predicates":  strings.Repeat("飲んで|", 2000),
		"only particles":   strings.Repeat("は|", 2000),
		"one-word phrases": strings.Repeat("薬\n", 5000),
	} {
		d := m.Schema().Read(sample.Document(marked))
		next, work := 0, 0
		for p := range (&wordReader{model: m}).passages(d) {
			if p.words > largestPass.words || p.cells > 4*largestPass.cells {
				t.Fatalf("%s: a passage of %d words and %d cells", name, p.words, p.cells)
			}
			work += p.words
			for _, s := range p.sentences[p.context:] {
				if s.Start != next {
					t.Fatalf("%s: a sentence starts at word %d, want %d", name, s.Start, next)
				}
				next = s.End
			}
		}
		if next != len(d.Words) || work > (reachSentences+1)*len(d.Words) {
			t.Errorf("%s: answered for %d of %d words, and read %d", name, next, len(d.Words), work)
		}
	}
}

func TestTraitsIn(t *testing.T) {
	for note, want := range map[string][]string{
		"カテゴリ:組織・団体;場所-施設": {"カテゴリ:組織・団体", "カテゴリ:場所-施設"},
		"自他動詞:自:開く/あく":     {"自他動詞:自"},
		"人名:日本:名:45:0.001": {"人名"},
		"代表表記:医師/いし":       nil,
	} {
		if got := traitsIn(note); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", note, got, want)
		}
	}
}

func TestCalibrationRecoversTheTrueChances(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 2)), calibration{Stretch: -0.4, Shift: 0.3}
	links := make([]judgement, 20_000)
	for i := range links {
		score := 1 - 0.6*rng.Float32()*rng.Float32()*rng.Float32()
		links[i] = judgement{score, rng.Float32() < truth.apply(score)}
	}
	if got := fitCalibration(links); math.Abs(got.Stretch-truth.Stretch) > 0.05 || math.Abs(got.Shift-truth.Shift) > 0.1 {
		t.Errorf("got %+v, want %+v", got, truth)
	}
	if got := fitCalibration(slices.Repeat([]judgement{{0.9, true}}, 200)).apply(0.9); !(0.9 < got && got < 1) {
		t.Errorf("where every link is right, 0.9 becomes %v", got)
	}
}

func TestCachedWordsGiveTheSameEncoding(t *testing.T) {
	m, corpus := untrained(t, sample.Corpus()...)
	encode := func() []float32 {
		tape, r := nn.NewTape(), wordReader{model: m}
		defer tape.Release()
		return slices.Clone(m.encoder.encode(tape, newBatch(slices.Collect(r.passages(corpus.Documents[0]))), m.lexicon, m.cache).units.Data)
	}
	want := encode()
	m.cache = &wordCache{}
	if first, second := encode(), encode(); m.cache.size.Load() == 0 || !slices.Equal(first, want) || !slices.Equal(second, want) {
		t.Errorf("with %d words cached, the encoding changed", m.cache.size.Load())
	}
}

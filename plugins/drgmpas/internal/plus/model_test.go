package plus

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/sample"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

func untrained(t *testing.T, docs ...*sdk.Document) (*model, []*discourse.Document) {
	t.Helper()
	job := sdk.Job{Train: docs, Raw: docs, Options: sdk.Values{"width": "6"}}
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
	passages := slices.Collect(m.passages(&speller{}, corpus[0]))
	if err := nn.CheckGradients(m.params, func(t *nn.Tape) { m.learn(t, passages) }); err != nil {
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
		for p := range m.passages(&speller{}, d) {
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

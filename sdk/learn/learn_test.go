package learn

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRun() *train.Run { return must(train.NewRun(sdk.Job{})) }

// reloaded returns a model that has been through the bytes of a file.
func reloaded[M interface{ Save(*modelfile.File, string) }](m M, load func(*modelfile.File, string) (M, error)) M {
	f := modelfile.New("test", "test", 1, sdk.Source{})
	m.Save(f, "m")
	var data strings.Builder
	must(f.WriteTo(&data))
	return must(load(must(modelfile.Parse([]byte(data.String()))), "m"))
}

func wordKeys(sentence string) (keys []Key) {
	for word := range strings.FieldsSeq(sentence) {
		keys = append(keys, String(word))
	}
	return keys
}

func sequenceOf(sentence string) (s Sequence) {
	for _, k := range wordKeys(sentence) {
		s.Add(0, k)
		s.Next()
	}
	return s
}

func TestTableReturnsItsWeights(t *testing.T) {
	const width = 700
	rng := rand.New(rand.NewPCG(1, 0))
	want := map[Key][]float32{}
	var cells []cell
	for k := range Key(500) {
		want[k] = make([]float32, width)
		for _, column := range rng.Perm(width)[:k%4] {
			want[k][column] = float32(rng.IntN(255) - 127)
			cells = append(cells, cell{k.id(), column, want[k][column]})
		}
	}
	cells = append(cells, cell{math.MaxUint32, 0, 127})
	slices.SortFunc(cells, func(a, b cell) int { return (int(a.id)-int(b.id))*width + a.column - b.column })
	stored := newTable(cells)
	for k, weights := range want {
		got := make([]float32, width)
		if stored.addScores(got, []Key{k}); !slices.Equal(got, weights) {
			t.Fatalf("feature %d has other weights than were stored", k)
		}
	}
	if got := slices.Collect(stored.cells()); !slices.Equal(got, slices.DeleteFunc(cells, func(c cell) bool { return c.weight == 0 })) {
		t.Error("the table lists other cells than were stored")
	}
}

func TestClassifierLearnsItsTargets(t *testing.T) {
	c := reloaded(must(TrainClassifier(t.Context(), newRun(), []Example{
		{Features: wordKeys("soft"), Soft: map[string]float32{"a": 0.7, "b": 0.3}},
		{Features: wordKeys("weighted"), Label: "a"},
		{Features: wordKeys("weighted"), Label: "b", Weight: 4},
		{Features: wordKeys("prior"), Soft: map[string]float32{"a": 0.5, "b": 0.5}, Prior: []float32{1, 0}},
	}, Options[Classifier]{Epochs: 500})), LoadClassifier)
	for word, want := range map[string]string{"soft": "a 0.7", "weighted": "b 0.8", "prior": "b 0.7", "unseen": "a 0.5"} {
		label, probability := c.Classify(wordKeys(word))
		if got := fmt.Sprintf("%s %.1f", label, probability); got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

func TestOptionsLimitTheWeights(t *testing.T) {
	examples := []Example{{Features: wordKeys("x once"), Label: "a"}, {Features: wordKeys("x y"), Label: "a"}, {Features: wordKeys("y"), Label: "b"}}
	for want, o := range map[int]Options[Classifier]{6: {}, 4: {MinCount: 2}, 2: {MaxWeights: 3}} {
		c := must(TrainClassifier(t.Context(), newRun(), examples, o))
		if got := len(slices.Collect(c.table.cells())); got != want && got != o.MaxWeights {
			t.Errorf("%+v: got %d weights, want %d", o, got, want)
		}
	}
}

func TestDevChoosesTheEpoch(t *testing.T) {
	var first *Classifier
	examples := []Example{{Features: wordKeys("x"), Label: "a"}, {Features: wordKeys("y"), Label: "b"}}
	c := must(TrainClassifier(t.Context(), newRun(), examples, Options[Classifier]{Dev: func(_ context.Context, c *Classifier) (float64, error) {
		if first != nil {
			return 0, nil
		}
		first = c
		return 50, nil
	}}))
	if c.table.step != first.table.step {
		t.Errorf("the weights have the step %v, and those of the best epoch %v", c.table.step, first.table.step)
	}
}

func spansOf(c *CRF, sentence string) string {
	var l Lattice
	s := sequenceOf(sentence)
	l.Fill(c, &s)
	var found []string
	for _, span := range l.AppendSpans(nil) {
		found = append(found, fmt.Sprint(span.Start, span.End, " ", span.Label))
	}
	return strings.Join(found, ", ")
}

func TestAdaptedCRFKeepsOldLabelsAndLearnsNew(t *testing.T) {
	o := Options[CRF]{Epochs: 60, Dropout: 0.2}
	base := must(TrainSpans(t.Context(), newRun(), []SpanExample{
		{Features: sequenceOf("東 京 都 へ 行く"), Spans: []Span{{Start: 0, End: 3, Label: "place"}}},
		{Features: sequenceOf("行く へ")}, {},
	}, o))
	o.Init = reloaded(base, LoadCRF)
	adapted := reloaded(must(TrainSpans(t.Context(), newRun(), []SpanExample{
		{Features: sequenceOf("山田 さん 東 京 都 へ"), Spans: []Span{{Start: 0, End: 1, Label: "person"}}, Unmarked: []string{"place"}},
	}, o)), LoadCRF)
	for sentence, want := range map[string]string{"山田 さん 東 京 都 へ 行く": "0 1 person, 2 5 place", "": ""} {
		if got := spansOf(adapted, sentence); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestRelabelledCRFFindsTheSameSpansUnderNewNames(t *testing.T) {
	const sentence = "山田 さん 東 京 都 へ"
	base := must(TrainSpans(t.Context(), newRun(), []SpanExample{
		{Features: sequenceOf(sentence), Spans: []Span{{Start: 0, End: 1, Label: "person"}, {Start: 2, End: 5, Label: "place"}}},
	}, Options[CRF]{Epochs: 60}))
	relabelled := base.Relabelled([]string{"new", "地名", "人名"}, map[string]string{"地名": "place", "人名": "person"})
	if got, want := spansOf(relabelled, sentence), "0 1 人名, 2 5 地名"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAverageLeavesTrainingAsItWas(t *testing.T) {
	weights := []float32{0}
	stage := train.Stage[float32]{Epochs: 3, Weights: [][]float32{weights}, Epoch: func(context.Context, train.Epoch) (float64, error) {
		weights[0] += 6
		return 0, nil
	}}
	average(&stage)
	if must(train.Fit(t.Context(), newRun(), stage)); weights[0] != (1*6+2*12+3*18)/6 {
		t.Errorf("the mean of 6, 12 and 18, by their epochs, is not %v", weights[0])
	}
}

func TestOverlappingSpansAreRefused(t *testing.T) {
	e := SpanExample{Features: sequenceOf("a b c"), Spans: []Span{{Start: 0, End: 2, Label: "x"}, {Start: 1, End: 3, Label: "x"}}}
	if _, err := TrainSpans(t.Context(), newRun(), []SpanExample{e}, Options[CRF]{}); err == nil {
		t.Error("got no error")
	}
}

func TestTaggerLearnsTransitions(t *testing.T) {
	c := reloaded(must(TrainTagger(t.Context(), newRun(), []TagExample{
		{Features: sequenceOf("a x x x"), Labels: []string{"A", "A", "", "A"}},
		{Features: sequenceOf("b x x x"), Labels: []string{"B", "B", "B", "B"}},
	}, Options[CRF]{Epochs: 50})), LoadCRF)
	for sentence, want := range map[string][]int{"a x x": {0, 0, 0}, "b x x": {1, 1, 1}} {
		var l Lattice
		s := sequenceOf(sentence)
		if l.Fill(c, &s); !slices.Equal(l.Path(), want) {
			t.Errorf("%s: got %v, want %v", sentence, l.Path(), want)
		}
	}
}

func TestLinkerLearnsFromTheWordsBetween(t *testing.T) {
	passage := func(sentence string) Passage {
		return Passage{Words: wordKeys(sentence), Spans: []Span{{Start: 0, End: 1, Label: "drug"}, {Start: 2, End: 3, Label: "finding"}}}
	}
	linker, unusable, err := TrainLinker(t.Context(), newRun(), []LinkExample{
		{Passage: passage("甲 による 発疹"), Links: []Link{{From: 0, To: 1, Role: "reaction"}, {From: 1, To: 1, Role: "self"}}},
		{Passage: passage("甲 と 発疹")},
	}, Options[Linker]{Epochs: 30})
	if err != nil || unusable != 1 {
		t.Fatalf("got %d unusable links and the error %v, want 1 and none", unusable, err)
	}
	linker = reloaded(linker, LoadLinker)
	if links := linker.AppendLinks(nil, passage("乙 による 下痢"), 0.5); len(links) != 1 || links[0].Role != "reaction" || links[0].To != 1 {
		t.Errorf("got %v, want one reaction", links)
	}
	if links := linker.AppendLinks(nil, passage("乙 と 下痢"), 0.5); len(links) != 0 {
		t.Errorf("got %v, want none", links)
	}
}

func TestWordsWithTheSameContextsGetLikeVectors(t *testing.T) {
	var text RawText
	for i := range 400 {
		text.StartSentence()
		for word := range strings.FieldsSeq([]string{"犬 が 走る", "猫 が 走る", "茶 を 飲む", "水 を 飲む"}[i%4]) {
			text.Add(word)
		}
		text.Add(fmt.Sprint(i))
	}
	text.Prune(2)
	next := func(sentence, at int, see func(int, int32)) {
		for slot, word := range text.Sentences[sentence][at+1:] {
			see(slot, word)
		}
	}
	spaces := must(TrainVectors(t.Context(), newRun(), 5, 1,
		SkipGram{Text: &text, Width: 8, Subsample: 1}, SkipGram{Text: &text, Width: 8, Subsample: 1, Slots: 3, Contexts: next}))
	for i, space := range spaces {
		cosine := func(a, b string) float64 {
			x, y := row(space.Float32s(), slices.Index(text.Words, a), 8), row(space.Float32s(), slices.Index(text.Words, b), 8)
			return float64(nn.Dot(x, y)) / math.Sqrt(float64(nn.Dot(x, x)*nn.Dot(y, y)))
		}
		if like, unlike := cosine("犬", "猫"), cosine("犬", "水"); like < 0.9 || unlike > 0.5 {
			t.Errorf("space %d: like words have the cosine %.2f, and unlike ones %.2f", i, like, unlike)
		}
	}
}

func TestQuantizeRoundsAndSaturates(t *testing.T) {
	stored := make([]int8, 4)
	if Quantize(stored, []float32{0.26, -0.74, 100, -100}, 2); !slices.Equal(stored, []int8{1, -1, 127, -127}) {
		t.Errorf("got %v", stored)
	}
	values := []float32{127, -3, 0, 0, 0.5, -63.5}
	if got := DequantizeRows(QuantizeRows(values, 2, 127)); !slices.Equal(got, values) {
		t.Errorf("got %v, want %v", got, values)
	}
}

func TestExpMatchesMath(t *testing.T) {
	for x := float32(-40); x <= 40; x += 0.37 {
		if got, want := Exp(x), math.Exp(float64(x)); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
}

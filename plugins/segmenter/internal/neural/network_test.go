package neural

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// smallModel has random weights, and strings with each mix of learned and pre-trained vectors.
func smallModel(t *testing.T, history bool) (*Model, *nn.Params) {
	t.Helper()
	m, rng := &Model{Beam: 1, settings: settings{widths{Char: 4, State: 3, Word: 4, Candidate: 6}, history}}, rand.New(rand.NewPCG(1, 2))
	random := func(values []float32) []float32 {
		for i := range values {
			values[i] = 2*rng.Float32() - 1
		}
		return values
	}
	must(t, m.chars.extend(map[string]int{"薬": 1, "を": 1, "飲": 1}, 1))
	must(t, m.words.extend(map[string]int{"薬": 1, "を": 1, "飲む": 1}, 1))
	for _, v := range []*vocabulary{&m.chars, &m.words} {
		var err error
		v.pretrained, err = numbered([]string{"を", "朝"})
		must(t, err)
		v.vectors = newFixedVectors(random(make([]float32, 2*4)), 4)
	}
	params := nn.NewParams(1)
	m.build(params)
	// Weights as small as a wide network's would leave every candidate equally likely.
	n := m.network
	for _, p := range []*nn.Param{n.chars.Param, n.words.Param, n.ofLast, n.ofWord, n.output} {
		random(p.Tensor().Float32s())
	}
	for _, c := range n.cnn {
		random(c.ofCurrent.Tensor().Float32s())
	}
	m.weights = emptyFile()
	params.Save(m.weights)
	return m, params
}

func eachScorer(t *testing.T, test func(*testing.T, *Model, *nn.Params)) {
	for _, history := range []bool{false, true} {
		t.Run(fmt.Sprint("history=", history), func(t *testing.T) {
			m, params := smallModel(t, history)
			test(t, m, params)
		})
	}
}

// exampleOf reads words with a bar between them.
func exampleOf(words string) (x example) {
	for word := range strings.SplitSeq(words, "|") {
		start := len(x.chars)
		x.chars = append(x.chars, []rune(word)...)
		x.words = append(x.words, span{start, len(x.chars)})
	}
	return x
}

// longExample has more words than the CNN's last dilation.
const longExample = "毎朝|、|薬|を|飲む|と| |熱|が|下がる|ので|す"

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, params *nn.Params) {
		examples := []example{exampleOf("薬|を|飲む"), exampleOf(longExample)}
		must(t, nn.CheckGradients(params, func(tape *nn.Tape) { m.learn(tape, examples) }))
	})
}

// logProbability scores a whole segmentation at once, as training does.
func (m *Model) logProbability(x example) (sum float64) {
	t := nn.NewTape()
	defer t.Release()
	probabilities, right := m.follow(t, []example{x})
	for _, row := range right {
		sum += math.Log(float64(probabilities.Data[row]))
	}
	return sum
}

func (h *hypothesis) example(chars []rune) example {
	x := example{chars: chars}
	for ; h.before != nil; h = h.before {
		x.words = slices.Insert(x.words, 0, span{h.before.end, h.end})
	}
	return x
}

func TestCachedActivationsMatchAWholePass(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, _ *nn.Params) {
		// Spaces force more words than the last dilation.
		chars := []rune("毎朝 薬を 飲む と 熱が 下がる の で す")
		for _, m.Beam = range []int{1, 3} {
			best := m.search(chars)
			if want := m.logProbability(best.example(chars)); math.Abs(best.logProbability-want) > 1e-4 {
				t.Errorf("beam %d: the search has %v, and a whole pass %v", m.Beam, best.logProbability, want)
			}
		}
	})
}

func TestBeamOfOneTakesTheBestWordAtEachStep(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, _ *nn.Params) {
		chars := []rune("朝に薬を飲むと熱が下がる")
		x, tape := m.search(chars).example(chars), nn.NewTape()
		defer tape.Release()
		probabilities, right := m.follow(tape, []example{x})
		for i, w := range x.words {
			choice := probabilities.Data[right[i]-(w.end-w.start-1):][:len(chars)-w.start]
			if probabilities.Data[right[i]] != slices.Max(choice) {
				t.Errorf("word %v was taken from %v", w, choice)
			}
		}
	})
}

func TestWideBeamMatchesEnumeration(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, _ *nn.Params) {
		chars, want := []rune("朝に薬を飲む"), math.Inf(-1)
		for cuts := range 1 << (len(chars) - 1) {
			x, start := example{chars: chars}, 0
			for end := 1; end <= len(chars); end++ {
				if end == len(chars) || cuts>>(end-1)&1 == 1 {
					x.words, start = append(x.words, span{start, end}), end
				}
			}
			want = max(want, m.logProbability(x))
		}
		m.Beam = 64
		if got := m.search(chars).logProbability; math.Abs(got-want) > 1e-4 {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestLongSentenceIsCutToItsEnd(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, _ *nn.Params) {
		var sentence text.Normalized
		sentence.Set(strings.Repeat("薬を飲むと熱が下がり", 3*window/10))
		cuts, last := make([]bool, sentence.Len()+1), 0
		m.Cut(&sentence, cuts)
		for at, cut := range cuts {
			if at-last > longestWord {
				t.Fatalf("no cut from %d to %d", last, at)
			}
			if cut {
				last = at
			}
		}
	})
}

func TestSavedModelScoresAlike(t *testing.T) {
	eachScorer(t, func(t *testing.T, m *Model, _ *nn.Params) {
		f := emptyFile()
		must(t, m.Save(f))
		loaded, err := Load(f)
		must(t, err)
		x := exampleOf(longExample)
		if got, want := loaded.logProbability(x), m.logProbability(x); math.Abs(got-want) > 0.01*math.Abs(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

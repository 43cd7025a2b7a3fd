package parser

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/tree"
	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Run(t, New()) }

// document makes one sentence of words written as form/xpos/upos/head/deprel, whose heads count from 1.
// Later fields may be left out, and the form _ is a space.
func document(words string) *sdk.Document {
	var rows [][]string
	var ranges []sdk.Range
	doc := &sdk.Document{}
	for word := range strings.FieldsSeq(words) {
		row, start := strings.Split(word+"////", "/"), len(doc.Text)
		doc.Text += strings.ReplaceAll(row[0], "_", " ")
		rows, ranges = append(rows, row), append(ranges, sdk.Range{Start: start, End: len(doc.Text)})
	}
	doc.NewLayer(sdk.LayerSpec{Name: "sentences"}).Add(0, len(doc.Text))
	tokens := doc.NewLayer(sdk.LayerSpec{Name: "tokens"})
	for i, row := range rows {
		pos, subpos, _ := strings.Cut(row[1], "-")
		token := tokens.Add(ranges[i].Start, ranges[i].End)
		token.SetString("pos", pos).SetString("subpos", subpos).SetString("upos", row[2]).SetString("deprel", row[4])
		if head, _ := strconv.Atoi(row[3]); head > 0 {
			token.AddLink(sdk.Link{Role: "head", Range: ranges[head-1]})
		}
	}
	return doc
}

// parse returns the one sentence of a document, as a model parses it.
func parse(t *testing.T, model string, doc *sdk.Document) treebank.Sentence {
	t.Helper()
	a, err := New().Open(t.Context(), sdk.Config{Model: model})
	if err != nil {
		t.Fatal(err)
	}
	doc = doc.Clone()
	if err := a.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
		t.Fatal(err)
	}
	return treebank.ReadLabelled(doc)[0]
}

func checkParse(t *testing.T, model, words string) {
	t.Helper()
	got, want := parse(t, model, document(words)), treebank.ReadLabelled(document(words))[0]
	for i, head := range want.Heads {
		if head == i {
			want.Relations[i] = cmp.Or(want.Relations[i], treebank.Root)
		}
	}
	if !slices.Equal(got.Heads, want.Heads) || !slices.Equal(got.Tags, want.Tags) || !slices.Equal(got.Relations, want.Relations) {
		t.Errorf("%s: got %v %v %v", words, got.Tags, got.Heads, got.Relations)
	}
}

func trainFile(t *testing.T, job sdk.Job, sentences ...string) string {
	t.Helper()
	for _, words := range sentences {
		job.Train = append(job.Train, document(words))
	}
	model, err := New().Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "test.model"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = model.WriteTo(file)
	if err := cmp.Or(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

const (
	catEatsFish = "猫/名詞-普通名詞-一般/NOUN/5/nsubj が/助詞-格助詞/ADP/1/case 魚/名詞-普通名詞-一般/NOUN/5/obj を/助詞-格助詞/ADP/3/case " +
		"食べる/動詞-一般/VERB/0/root 。/補助記号-句点/PUNCT/5/punct"
	spaced = "猫/名詞-普通名詞-一般/NOUN/4/nsubj が/助詞-格助詞/ADP/1/case _/空白 走る/動詞-一般/VERB/0/root"
)

func TestBuiltInModelParses(t *testing.T) {
	checkParse(t, "gsd", catEatsFish)
	checkParse(t, "gsd", spaced)
}

func TestASentenceOfAnyLengthIsOneTree(t *testing.T) {
	for _, n := range []int{1, 160, 161, 500} {
		words := slices.Repeat([]string{"猫/名詞-普通名詞-一般", "と/助詞-格助詞", "走る/動詞-一般", "、/補助記号-読点"}, n)[:n]
		s := parse(t, "gsd", document(strings.Join(words, " ")))
		if slices.Contains(s.Heads, treebank.Unknown) || !tree.IsTree(s.Heads) || tree.Crosses(s.Heads) {
			t.Fatalf("%d words: the heads %v are no projective tree", n, s.Heads)
		}
		for i, relation := range s.Relations {
			if (relation == treebank.Root) != (s.Heads[i] == i) || relation == "" {
				t.Errorf("%d words: word %d has the head %d and the relation %q", n, i, s.Heads[i], relation)
			}
		}
	}
}

func TestAnyTreebankCanBeLearned(t *testing.T) {
	for name, words := range map[string]string{
		"its own labels, and no XPOS": "cats//N/2/who eat//V/0/root fish//N/2/what:food",
		"crossing arcs":               "a//X/3/x b//Y/4/y c//Z/4/z d//W/0/root",
		"heads alone":                 "a///2 b///3 c",
	} {
		t.Run(name, func(t *testing.T) {
			options := sdk.Values{"width": "16", "layers": "1", "epochs": "40", "learning_rate": "0.02"}
			checkParse(t, trainFile(t, sdk.Job{Options: options}, words, words, words), words)
		})
	}
}

func TestAdaptingLearnsNewLabelsAndKeepsTheRest(t *testing.T) {
	const words = "明日/名詞-普通名詞-副詞可能/TIME/2/obl:tmod 行く/動詞-非自立可能/VERB/0/root"
	model := trainFile(t, sdk.Job{Init: "gsd", Options: sdk.Values{"epochs": "20"}}, words, words, catEatsFish)
	checkParse(t, model, words)
	checkParse(t, model, spaced)
}

func TestTrainingSaysWhatIsWrong(t *testing.T) {
	corpus := []*sdk.Document{document(catEatsFish)}
	for want, job := range map[string]sdk.Job{
		"no token of the corpus has a head": {Train: []*sdk.Document{document("猫 が 走る")}},
		"nothing from raw text":             {Train: corpus, Raw: corpus},
		"keeps its word vectors":            {Train: corpus, Init: "gsd", Options: sdk.Values{"vectors": "vectors.txt"}},
		"use one standard":                  {Train: corpus, Init: "gsd", Options: sdk.Values{"standard": "juman"}},
	} {
		if _, err := New().Train(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

package drgmpas

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/sample"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Run(t, New()) }

func openModel(t testing.TB, model, predicates string) sdk.Annotator {
	t.Helper()
	a, err := New().Open(t.Context(), sdk.Config{Model: model, Options: sdk.Values{"predicates": predicates}})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func annotate(t testing.TB, a sdk.Annotator, docs ...*sdk.Document) {
	t.Helper()
	if err := a.Annotate(t.Context(), docs); err != nil {
		t.Fatal(err)
	}
}

// trainBytes returns a model's file.
func trainBytes(t *testing.T, job sdk.Job) []byte {
	t.Helper()
	model, err := New().Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := model.WriteTo(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// trainFile returns a model's path.
func trainFile(t *testing.T, job sdk.Job) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.model")
	if err := os.WriteFile(path, trainBytes(t, job), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkF1(t *testing.T, a sdk.Annotator, gold []*sdk.Document, least float64, metrics ...string) {
	t.Helper()
	table, err := score.Annotator(t.Context(), a, gold)
	if err != nil {
		t.Fatal(err)
	}
	for _, metric := range metrics {
		if f1 := table[metric].F1(); f1 < least {
			t.Errorf("%s: F1 is %.1f, want at least %v", metric, f1, least)
		}
	}
}

// describe writes each predicate as 寝た(ga=太郎).
func describe(doc *sdk.Document) string {
	var predicates []string
	for span := range doc.Layer("predicates").All() {
		var links []string
		for _, link := range span.Links() {
			links = append(links, link.Role+"="+doc.Text[link.Start:link.End])
		}
		predicates = append(predicates, fmt.Sprintf("%s(%s)", span.Text(), strings.Join(links, " ")))
	}
	return strings.Join(predicates, " ")
}

func TestBuiltinModel(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"shared subject", "太郎 は 薬 を 飲んで 寝た 。\n発熱 は ない 。", "飲んで(ga=太郎 wo=薬) 寝た(ga=太郎) ない(ga=発熱)"},
		{"all three cases", "医師 が 花子 に 薬 を 渡した 。", "渡した(ga=医師 wo=薬 ni=花子)"},
		{"a further case", "太郎 は 病院 で 水 を 飲んだ 。", "飲んだ(ga=太郎 wo=水 de=病院)"},
		{"a companion is no subject", "花子 と 帰った 。", "帰った(to=花子)"},
		{"relative clause", "太郎 が 飲んだ 薬", "飲んだ(ga=太郎 wo=薬)"},
		{"subject in the sentence before", "花子 は 病院 に 来た 。\n薬 を 飲んだ 。", "来た(ga=花子 ni=病院) 飲んだ(ga=花子 wo=薬)"},
	} {
		doc := sample.Document(c.text)
		annotate(t, openModel(t, "", "find"), doc)
		if got := describe(doc); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestBuiltinModelMarksCoordination(t *testing.T) {
	doc := sample.Document("太郎 は 水 と 薬 を 飲んだ 。")
	annotate(t, openModel(t, "", "find"), doc)
	var got []string
	for span := range doc.Layer("phrases").All() {
		got = append(got, span.Text()+span.String("relation"))
	}
	if want := []string{"太郎はD", "水とP", "薬をD", "飲んだ。D"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongDocumentIsAnalysedToItsEndInBoundedMemory(t *testing.T) {
	const repeats = 2000
	for name, text := range map[string]string{"one sentence": "太郎 が 薬 を 飲んで, 、|", "many": "太郎 が 薬 を 飲んだ, 。\n"} {
		doc, a := sample.Document(strings.Repeat(text, repeats)), openModel(t, "", "given")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		annotate(t, a, doc)
		runtime.ReadMemStats(&after)
		if grown := (after.HeapSys - before.HeapSys) >> 20; after.HeapSys > before.HeapSys && grown > 200 {
			t.Errorf("%s: the heap grew by %d MiB", name, grown)
		}
		if n := strings.Count(describe(doc), "wo=薬"); n != repeats {
			t.Errorf("%s: %d of %d predicates have their object", name, n, repeats)
		}
	}
}

func smallJob(docs []*sdk.Document) sdk.Job {
	return sdk.Job{Train: docs, Options: sdk.Values{"width": "24", "epochs": "80", "learning_rate": "0.01"}}
}

func TestLearnsASmallCorpusWithNoDev(t *testing.T) {
	a := openModel(t, trainFile(t, smallJob(sample.Corpus())), "find")
	checkF1(t, a, sample.Corpus(), 90, "pas", "pas inter", "pas other", "implied ga", "predicates", "phrases", "dependencies")
}

func TestLearnsWithNeitherTagsNorPhrases(t *testing.T) {
	docs := sample.Corpus()
	for _, doc := range docs {
		words := doc.Layer("tokens").Ranges()
		doc.NewLayer(sdk.LayerSpec{Name: "tokens"}).Extend(words)
		doc.RemoveLayer("phrases")
	}
	a := openModel(t, trainFile(t, smallJob(docs)), "find")
	if needs, makes := a.Layers(); len(makes) != 1 || needs[1].Standard != "" || needs[1].Attributes != nil {
		t.Errorf("the model needs %v and makes %v", needs, makes)
	}
	checkF1(t, a, docs, 85, "pas", "predicates")
}

func TestSameModelOnAnyNumberOfCores(t *testing.T) {
	job := sdk.Job{Train: slices.Repeat(sample.Corpus(), 24), Raw: sample.Corpus(), Options: sdk.Values{"width": "12", "epochs": "1"}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := trainBytes(t, job)
	if runtime.GOMAXPROCS(3); !bytes.Equal(one, trainBytes(t, job)) {
		t.Error("one core and three gave different models")
	}
}

func TestAdaptingLearnsANewHabitAndKeepsTheOld(t *testing.T) {
	// In this corpus, what follows 処方 and a colon is its object.
	var docs []*sdk.Document
	for _, drug := range strings.Fields("錠剤 座薬 湿布 軟膏 点滴 目薬") {
		doc := sample.Document("処方, ：|" + drug + " 。")
		doc.Layer("predicates").At(0).AddLink(sdk.Link{Role: "wo", Range: doc.Layer("tokens").At(2).Range})
		docs = append(docs, doc)
	}
	a := openModel(t, trainFile(t, sdk.Job{Train: docs[1:], Init: "drgm-plus"}), "find")
	checkF1(t, a, docs[:1], 100, "pas")
	checkF1(t, a, sample.Corpus()[1:4], 90, "pas")
}

const version1 = "testdata/drgm-plus-version1.model"

func TestModelOfTheFirstReleaseOpens(t *testing.T) {
	path, _ := filepath.Abs(version1)
	doc := sample.Document("医師 が 花子 に 薬 を 渡した 。")
	annotate(t, openModel(t, path, "find"), doc)
	if got := describe(doc); got != "渡した(ga=医師 wo=薬 ni=花子)" || doc.Layer("predicates").At(0).String("lemma") != "渡す" {
		t.Errorf("got %s", got)
	}
}

func TestAdaptingAddsRolesAndVectors(t *testing.T) {
	path, _ := filepath.Abs(version1)
	vectors := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(vectors, []byte("2 3\n病院 1 0 0\n薬 0 1 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	options := sdk.Values{"epochs": "80", "learning_rate": "0.2", "vectors": vectors, "prune": "true", "drop_particles": "0.5"}
	a := openModel(t, trainFile(t, sdk.Job{Train: sample.Corpus(), Init: path, Options: options}), "given")
	checkF1(t, a, sample.Corpus(), 90, "pas other", "implied ga")
}

func TestTrainRefuses(t *testing.T) {
	for want, job := range map[string]sdk.Job{
		"no variant":            {Variant: "lstm"},
		"leave the variant out": {Init: "drgm-plus", Variant: "lstm"},
		"leave out raw":         {Init: "drgm-plus", Raw: sample.Corpus()},
		"prepare: tag":          {Raw: []*sdk.Document{{Text: "薬を飲んだ。"}}},
		"JUMAN dictionary":      {Options: sdk.Values{"dictionary": t.TempDir()}},
	} {
		job.Train = sample.Corpus()
		if _, err := New().Train(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func labelled(label string, sentences ...string) (docs []*sdk.Document) {
	for _, sentence := range sentences {
		doc := &sdk.Document{Text: sentence}
		doc.NewLayer(classes).Add(0, len(sentence)).SetString("label", label)
		docs = append(docs, doc)
	}
	return docs
}

var corpus = append(
	labelled("O", "体温は37.2度。", "血圧は130/80。", "脈拍は72回。"),
	labelled("P", "明日採血する予定。", "来週退院する予定。", "経過を観察する。")...)

func TestConformance(t *testing.T) { sdktest.Run(t, plugin{}, sdktest.Corpus(corpus)) }

func trainFile(t *testing.T, job sdk.Job) string {
	trained, err := plugin{}.Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	data, err := trained.(*modelfile.File).Bytes()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "soap.model")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAdaptedModelKnowsOldAndNewLabels(t *testing.T) {
	first := trainFile(t, sdk.Job{Train: corpus})
	m, err := load(trainFile(t, sdk.Job{Init: first, Train: labelled("S", "「頭が痛いです」"), Options: sdk.Values{"epochs": "3"}}))
	if err != nil {
		t.Fatal(err)
	}
	for sentence, want := range map[string]string{"体温は36.5度。": "O", "明日退院する予定。": "P", "「腰が痛いです」": "S"} {
		doc := &sdk.Document{Text: sentence}
		if err := m.Annotate(t.Context(), []*sdk.Document{doc}); err != nil {
			t.Fatal(err)
		}
		if got := doc.Layer("classes").At(0).String("label"); got != want {
			t.Errorf("%s: got %s, want %s", sentence, got, want)
		}
	}
}

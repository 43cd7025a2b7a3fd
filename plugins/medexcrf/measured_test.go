//go:build ci

package medexcrf

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/concept"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

const manbyo = "../../data/icd/manbyo-sample.csv.gz"

// devNotes returns the labelled notes, without the labels that careful readers could differ on unless doubtful is true.
func devNotes(t *testing.T, doubtful bool) (docs []*sdk.Document) {
	t.Helper()
	data, err := os.ReadFile("../../data/notes/dev.jsonl")
	if os.IsNotExist(err) {
		t.Skip("data/notes is not public, and is not here")
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var note struct {
			Text     string
			Findings []struct {
				Start, End               int
				Certainty, Subject, Time string
				Optional                 bool
			}
		}
		err = decoder.Decode(&note)
		doc, runes := &sdk.Document{Text: note.Text}, []rune(note.Text)
		findings := doc.NewLayer(sdk.LayerSpec{Name: "findings"})
		for _, f := range note.Findings {
			if doubtful || !f.Optional {
				findings.Add(len(string(runes[:f.Start])), len(string(runes[:f.End]))).SetBool("optional", f.Optional).
					SetString("certainty", f.Certainty).SetString("subject", f.Subject).SetString("time", f.Time)
			}
		}
		docs = append(docs, doc)
	}
	if err != nil {
		t.Fatal(err)
	}
	return docs
}

func scored(t *testing.T, a sdk.Annotator, gold []*sdk.Document) score.Table {
	t.Helper()
	table, err := score.Annotator(t.Context(), a, gold)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestManbyoCostsLittlePrecision(t *testing.T) {
	gold := devNotes(t, true)
	without := scored(t, open(t, "", nil), gold)["has now"].Precision()
	with := scored(t, open(t, "", sdk.Values{"dictionary": manbyo}), gold)["has now"].Precision()
	if t.Logf("the precision of has now is %.2f without the dictionary and %.2f with it", without, with); without < 85 || with < without-0.5 {
		t.Error("want at least 85, and a loss of at most half a point")
	}
}

func TestThirtyCorrectedNotesCostLittleOnOthers(t *testing.T) {
	gold, builtin := devNotes(t, true), open(t, "", nil)
	for _, doubtful := range []bool{false, true} {
		for from := 0; from+30 <= len(gold); from += 60 {
			others := slices.Concat(gold[:from], gold[from+30:])
			before := scored(t, builtin, others)["has now"].F1()
			after := scored(t, adapted(t, "char-plus", devNotes(t, doubtful)[from:from+30]), others)["has now"].F1()
			if t.Logf("from note %d, doubtful labels kept %t: has now %.2f before and %.2f after", from, doubtful, before, after); after < before-0.5 {
				t.Error("want a loss of at most half a point")
			}
		}
	}
}

func TestBuiltinCodesAgreeWithManbyo(t *testing.T) {
	sample, err := icd.Read(manbyo, "", func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	rows, err := concept.BuiltinRows()
	if err != nil {
		t.Fatal(err)
	}
	table, err := concept.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	var concepts, wordings []string
	for _, row := range rows {
		concepts = append(concepts, row.Concept)
		for _, wording := range row.Wordings {
			spellings, _ := concept.ParseWording(wording)
			wordings = append(wordings, spellings[0])
		}
	}
	for kind, names := range map[string][]string{"concepts": concepts, "concepts and wordings": slices.Concat(concepts, wordings)} {
		shared, agreeing := 0, 0
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if ours, theirs := table.Lookup(name, "", nil).Code, sample.Lookup(name, ""); ours != "" && theirs.Code != "" && (theirs.Match == "exact" || theirs.Match == "spelling") {
				if shared++; strings.Contains(theirs.Code, ours[:3]) {
					agreeing++
				}
			}
		}
		if t.Logf("%s: %d of %d codes agree in three characters (%.1f%%)", kind, agreeing, shared, 100*float64(agreeing)/float64(shared)); shared < 1000 || 100*agreeing < 95*shared {
			t.Error("want 95%")
		}
	}
}

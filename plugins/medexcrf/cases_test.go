package medexcrf

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A hardCase is a model-written text with what must and must not come of it.
type hardCase struct {
	ID, Text string
	// SameAs is another spelling of the text.
	SameAs string `json:"same_as"`
	// Findings holds terms, each with its certainty.
	Findings []struct{ Text, Certainty string }
	// Each of these maps attributes to values, and "at" to words that the finding overlaps.
	Expect, Reject struct{ Findings []map[string]string }
}

// isCovered reports whether a finding of this certainty covers a range, and none of another touches it.
func isCovered(findings *sdk.Layer, r sdk.Range, certainty string) bool {
	covered, contradicted := false, false
	for f := range findings.All() {
		covered = covered || f.Start <= r.Start && r.End <= f.End
		contradicted = contradicted || f.Start < r.End && r.Start < f.End && f.String("certainty") != certainty
	}
	return covered && !contradicted
}

func hasFinding(text string, findings *sdk.Layer, want map[string]string) bool {
	at := strings.Index(text, want["at"])
	return slices.ContainsFunc(slices.Collect(findings.All()), func(f sdk.Span) bool {
		for attribute, value := range want {
			if attribute == "concepts" && !slices.Contains(f.List(attribute), value) || attribute != "concepts" && attribute != "at" && f.String(attribute) != value {
				return false
			}
		}
		return f.Start < at+len(want["at"]) && at < f.End
	})
}

func (c hardCase) holds(text string, findings *sdk.Layer) bool {
	for _, want := range c.Findings {
		if at := strings.Index(text, want.Text); at >= 0 && !isCovered(findings, sdk.Range{Start: at, End: at + len(want.Text)}, want.Certainty) {
			return false
		}
	}
	has := func(want map[string]string) bool { return hasFinding(text, findings, want) }
	return !slices.ContainsFunc(c.Reject.Findings, has) && !slices.ContainsFunc(c.Expect.Findings, func(want map[string]string) bool { return !has(want) })
}

func TestHardCases(t *testing.T) {
	a := open(t, "", nil)
	for name, leastPercent := range map[string]int{"clinical.jsonl": 100, "notes.jsonl": 95} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		all, failed := 0, 0
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); all++ {
			var c hardCase
			if err := decoder.Decode(&c); err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc([]string{c.Text, c.SameAs}, func(text string) bool {
				return text != "" && !c.holds(text, annotate(t, a, &sdk.Document{Text: text}))
			}) {
				failed++
				t.Logf("%s: %s gives %s", c.ID, c.Text, show(annotate(t, a, &sdk.Document{Text: c.Text}), "certainty", "subject", "time"))
			}
		}
		if 100*(all-failed) < leastPercent*all {
			t.Errorf("%s: %d of %d cases hold, want %d%%", name, all-failed, all, leastPercent)
		}
	}
}

func TestCertaintyInNoteStyle(t *testing.T) {
	data, err := os.ReadFile("testdata/notes.txt")
	if err != nil {
		t.Fatal(err)
	}
	a := open(t, "", nil)
	for _, gold := range labelled(t, strings.ReplaceAll(string(data), "⏎", `\n`)) {
		findings := annotate(t, a, &sdk.Document{Text: gold.Text})
		for want := range gold.Layer("findings").All() {
			if !isCovered(findings, want.Range, want.String("certainty")) {
				t.Errorf("%q: want %s %s, got %s", gold.Text, want.Text(), want.String("certainty"), show(findings, "certainty"))
			}
		}
	}
}

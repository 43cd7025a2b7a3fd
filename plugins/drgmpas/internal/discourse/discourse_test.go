package discourse

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/sample"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// chain makes each word a phrase that depends on the next, and the first word every predicate's ga.
type chain struct{}

func (chain) Schema() Schema { return Schema{Phrases: true, Roles: []string{"ga"}} }

func (chain) Analyse(_ context.Context, docs []*Document, _ bool) error {
	for _, d := range docs {
		for i := range d.Sentences {
			s := &d.Sentences[i]
			for word := s.Start; word < s.End; word++ {
				s.Phrases = append(s.Phrases, Phrase{Start: word, End: word + 1, Head: len(s.Phrases) + 1})
			}
			s.Phrases[len(s.Phrases)-1].Head = -1
			for p := range s.Predicates {
				s.Predicates[p].Arguments = []Argument{{Word: 0, Score: 0.123456}}
			}
		}
	}
	return nil
}

func annotate(t rapid.TB, doc *sdk.Document) {
	if err := (Annotator{Model: chain{}, Given: true}).Annotate(context.Background(), []*sdk.Document{doc}); err != nil {
		t.Fatal(err)
	}
}

func TestAnySpansGiveSoundLayers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := &sdk.Document{Text: rapid.StringMatching(`[ab ]{0,12}`).Draw(t, "text")}
		for _, name := range []string{"sentences", "tokens", "predicates"} {
			layer := doc.NewLayer(sdk.LayerSpec{Name: name})
			for range rapid.IntRange(0, 6).Draw(t, name) {
				start := rapid.IntRange(0, len(doc.Text)).Draw(t, "start")
				layer.Add(start, rapid.IntRange(start, len(doc.Text)).Draw(t, "end"))
			}
		}
		given, words := doc.Layer("predicates").Ranges(), Schema{}.Read(doc).Words
		annotate(t, doc)
		if got := doc.Layer("predicates").Ranges(); !slices.Equal(got, given) {
			t.Fatalf("the predicates became %v, were %v", got, given)
		}
		for span := range doc.Layer("predicates").All() {
			onWord := slices.ContainsFunc(words, func(w Word) bool { return max(w.Start, span.Start) < min(w.End, span.End) })
			if links := span.Links(); onWord != (len(links) == 1) || onWord && links[0].Score != 0.1235 {
				t.Fatalf("predicate %v among the words %v has the links %v", span.Range, words, links)
			}
		}
		phrases, end := doc.Layer("phrases").Ranges(), 0
		for i, r := range phrases {
			if r.Start < end || r.Start != words[i].Start || r.End < words[i].End {
				t.Fatalf("phrases %v over the words %v", phrases, words)
			}
			end = r.End
		}
		if len(phrases) != len(words) {
			t.Fatalf("%d phrases for %d words", len(phrases), len(words))
		}
	})
}

func TestLongSentenceIsCutAtCommasAndStaysOneTree(t *testing.T) {
	doc := sample.Document(strings.Repeat("太郎 は|水 を|薬 を 、|", 100) + "飲んだ")
	d := Schema{}.Read(doc)
	for _, s := range d.Sentences[:len(d.Sentences)-1] {
		if s.End-s.Start > MaxWords || !s.Continues || d.Surface(s.End-1) != "、" {
			t.Errorf("window %+v ends in %s", s, d.Surface(s.End-1))
		}
	}
	annotate(t, doc)
	phrases := doc.Layer("phrases")
	for i := range phrases.Len() - 1 {
		if links := phrases.At(i).Links(); len(links) != 1 || links[0].Range != phrases.At(i+1).Range {
			t.Fatalf("phrase %d has the links %v", i, links)
		}
	}
}

type tally struct {
	sdk.Monitor
	counts []int
}

func (t *tally) Unusable(_ string, count int) { t.counts = append(t.counts, count) }

func TestReadCorpusMovesAnswersOntoASegmentersWords(t *testing.T) {
	doc := sample.Document("太郎 は|薬 を|飲んだ,ga=太郎,wo=薬,de=薬,ni=不明 。")
	doc.SetLayer(sample.Document("太 郎 は 薬を 飲 んだ。").Layer("tokens"))
	doc.Layer("phrases").At(2).AddLink(sdk.Link{Role: "head", Range: doc.Layer("phrases").At(0).Range})
	monitor := &tally{}
	corpus, err := ReadCorpus(sdk.Job{Train: []*sdk.Document{doc}, Monitor: monitor}, Schema{Phrases: true, Roles: []string{"ga", "wo", "ni"}})
	if err != nil {
		t.Fatal(err)
	}
	want := []Sentence{{
		End:        6,
		Predicates: []Predicate{{Word: 4, Arguments: []Argument{{Word: 0}, {Role: 1, Word: 3}}}},
		Phrases:    []Phrase{{0, 3, 2, "D"}, {3, 4, 2, "D"}, {4, 6, -1, "D"}},
	}}
	if diff := cmp.Diff(want, corpus.Documents[0].Sentences); diff != "" {
		t.Error(diff)
	}
	if !slices.Equal(corpus.Labelled, []bool{true, true, false}) {
		t.Errorf("the labelled roles are %v", corpus.Labelled)
	}
	if !slices.Equal(monitor.counts, []int{1, 1, 1}) {
		t.Errorf("unusable annotations: got %v, want one of each kind", monitor.counts)
	}
}

func TestReadCorpusRefuses(t *testing.T) {
	untagged := sample.Corpus()[1]
	clear(untagged.Layer("tokens").Strings("pos"))
	for want, c := range map[string]struct {
		job   sdk.Job
		start *Schema
	}{
		"nothing to learn from": {job: sdk.Job{Train: []*sdk.Document{sample.Document("寝た, 。")}}},
		"one segmenter":         {job: sdk.Job{Train: sample.Corpus(), Options: sdk.Values{"standard": "unidic"}}},
		"train a new model":     {sdk.Job{Train: sample.Corpus(), Options: sdk.Values{"standard": "juman"}}, &Schema{Standard: "ipadic"}},
		"prepare: tag":          {sdk.Job{Train: []*sdk.Document{untagged}}, &Schema{Tags: []string{"pos"}}},
	} {
		schema, err := SchemaOf(c.job, c.start)
		if err == nil {
			_, err = ReadCorpus(c.job, schema)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSchemaTakesItsRolesFromTheCorpus(t *testing.T) {
	job := sdk.Job{Train: sample.Corpus()}
	want := Schema{"juman", tagNames[:], true, []string{"ga", "wo", "ni", "de"}, Implied{"ga", []string{"reader", "writer"}}}
	got, _ := SchemaOf(job, nil)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	got, _ = SchemaOf(job, &Schema{Roles: []string{"ni", "to", "ga"}})
	if !slices.Equal(got.Roles, []string{"ni", "to", "ga", "wo", "de"}) {
		t.Errorf("a model that is adapted has the roles %q, and must keep its own in their places", got.Roles)
	}
}

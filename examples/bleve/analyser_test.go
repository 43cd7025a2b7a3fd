package bleve

import (
	"testing"

	"github.com/blevesearch/bleve/v2"
)

func TestOneSpellingFindsAnother(t *testing.T) {
	if err := Register(); err != nil {
		t.Fatal(err)
	}
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = Name
	index, err := bleve.NewMemOnly(mapping)
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	for id, text := range map[string]string{"fruit": "青森で林檎を買った。", "move": "来月、京都に引越す。"} {
		if err := index.Index(id, text); err != nil {
			t.Fatal(err)
		}
	}
	for query, want := range map[string]string{"りんご": "fruit", "リンゴ": "fruit", "買う": "fruit", "京都": "move"} {
		result, err := index.Search(bleve.NewSearchRequest(bleve.NewMatchQuery(query)))
		if err != nil || len(result.Hits) != 1 || result.Hits[0].ID != want {
			t.Errorf("%s finds %v, %v; want %s", query, result, err, want)
		}
	}
}

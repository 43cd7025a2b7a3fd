// Package bleve is an analyser for the search library Bleve. It indexes each word under its normal form, so that りんご finds 林檎.
package bleve

import (
	"cmp"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
)

// Name is the analyser's name in an index's mapping, once Register has been called.
const Name = "kaiseki"

// Register makes the analyser known to Bleve.
func Register() error {
	return registry.RegisterAnalyzer(Name, func(map[string]any, *registry.Cache) (analysis.Analyzer, error) { return analyser{}, nil })
}

type analyser struct{}

// Analyze leaves out particles and punctuation. Bleve counts bytes, as kaiseki's Go API does.
func (analyser) Analyze(text []byte) (stream analysis.TokenStream) {
	for token := range pointwise.Tokens(string(text)).All() {
		if pos := token.String("pos"); pos == "助詞" || pos == "特殊" {
			continue
		}
		stream = append(stream, &analysis.Token{
			Term: []byte(cmp.Or(token.String("normal"), token.Text())), Start: token.Start, End: token.End, Position: token.Index() + 1, Type: analysis.Ideographic,
		})
	}
	return stream
}

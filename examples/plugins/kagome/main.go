// Command kaiseki-kagome is a segmenter in the IPA dictionary's standard, by way of Kagome.
// It shows how to wrap a library that was not written for kaiseki.
package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
	"github.com/rivo/uniseg"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

func main() { rpc.Serve(plugin{}) }

var (
	mode = sdk.ChoiceOption("mode", []string{"normal", "search"}, "search also splits long compounds, for an index")

	sentences = sdk.LayerSpec{Name: "sentences"}
	// The standard keeps these tags from a step that was trained on JUMAN's.
	tokens = sdk.LayerSpec{Name: "tokens", Standard: "ipadic", Attributes: []sdk.Attribute{
		{Name: "pos"}, {Name: "subpos"}, {Name: "ctype"}, {Name: "cform"}, {Name: "lemma"}, {Name: "reading"},
	}}
	// featureOf gives the place of each attribute in an entry of the IPA dictionary.
	featureOf = map[string]int{"pos": 0, "subpos": 1, "ctype": 4, "cform": 5, "lemma": 6, "reading": 7}
)

type plugin struct{}

func (plugin) Describe() sdk.Description {
	return sdk.Description{
		Name:    "kagome",
		Summary: "sentences, and words with the IPA dictionary's tags",
		Models:  []sdk.BuiltinModel{{Name: "ipa", Summary: "mecab-ipadic 2.7.0"}},
		Options: []sdk.Option{mode.Option},
	}
}

func (plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	if config.Model != "" && config.Model != "ipa" {
		return nil, errors.New("kagome reads no model file; leave out the step's model")
	}
	t, err := tokenizer.New(ipa.Dict(), tokenizer.OmitBosEos())
	if err != nil {
		return nil, fmt.Errorf("load the dictionary: %w", err)
	}
	if mode.Get(config.Options) == "search" {
		return segmenter{t, tokenizer.Search}, nil
	}
	return segmenter{t, tokenizer.Normal}, nil
}

type segmenter struct {
	kagome *tokenizer.Tokenizer
	mode   tokenizer.TokenizeMode
}

func (segmenter) Layers() (needs, makes []sdk.LayerSpec) {
	return nil, []sdk.LayerSpec{sentences, tokens}
}

func (s segmenter) Annotate(ctx context.Context, docs []*sdk.Document) error {
	for _, doc := range docs {
		ranges := text.AppendSentences(nil, doc.Text)
		doc.NewLayer(sentences).Extend(ranges)
		words := doc.NewLayer(tokens)
		for _, sentence := range ranges {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.segment(words, doc.Text[sentence.Start:sentence.End], sentence.Start)
		}
	}
	return ctx.Err()
}

// segment adds the words of a sentence that starts at offset. Kagome may cut a grapheme
// cluster, which kaiseki's tokens never do, so a word runs on to the end of its last cluster.
func (s segmenter) segment(words *sdk.Layer, sentence string, offset int) {
	end := 0
	for _, token := range s.kagome.Analyze(sentence, s.mode) {
		start := end
		for end < token.Position+len(token.Surface) {
			cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(sentence[end:], -1)
			end += len(cluster)
		}
		if strings.TrimSpace(sentence[start:end]) == "" {
			continue
		}
		word := words.Add(offset+start, offset+end)
		for name, at := range featureOf {
			if feature, ok := token.FeatureAt(at); ok && feature != "*" {
				word.SetString(name, feature)
			}
		}
	}
}

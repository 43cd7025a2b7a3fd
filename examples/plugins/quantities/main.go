// Command kaiseki-quantities marks amounts such as 約300g, and links each to the noun that it measures.
// It shows a schema: with it the layer gets a sheet to correct, scores, counts, marks and arcs, and kaiseki knows nothing else of it.
package main

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/text/width"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(plugin{}) }

var quantities = sdk.LayerSpec{
	Name: "quantities",
	Attributes: []sdk.Attribute{
		{Name: "kind", Type: sdk.String}, {Name: "value", Type: sdk.Number}, {Name: "approximate", Type: sdk.Bool},
	},
	Roles: []string{"of"},
	Schema: &sdk.Schema{
		Label:   "kind",
		Values:  map[string][]string{"kind": {"count", "weight", "volume", "price"}},
		Targets: map[string]string{"of": "tokens"},
		Titles: map[string]map[string]string{"ja": {
			"quantities": "数量", "kind": "種類", "value": "値", "approximate": "概数", "of": "対象",
			"kind=count": "個数", "kind=weight": "重さ", "kind=volume": "体積", "kind=price": "金額",
		}},
	},
}

var (
	amount = regexp.MustCompile(`(約)?([0-9０-９]+(?:[.．][0-9０-９]+)?)(個|本|枚|杯|kg|g|ml|L|円)(くらい|ほど)?`)
	kinds  = map[string]string{"個": "count", "本": "count", "枚": "count", "杯": "count", "kg": "weight", "g": "weight", "ml": "volume", "L": "volume", "円": "price"}
)

type plugin struct{}

func (plugin) Describe() sdk.Description {
	return sdk.Description{Name: "quantities", Summary: "marks amounts, and what each is an amount of"}
}

func (p plugin) Open(_ context.Context, config sdk.Config) (sdk.Annotator, error) {
	if config.Model != "" {
		return nil, errors.New("this plugin reads no model; leave out the step's model")
	}
	return p, nil
}

func (plugin) Layers() (needs, makes []sdk.LayerSpec) {
	return []sdk.LayerSpec{{Name: "tokens", Attributes: []sdk.Attribute{{Name: "pos"}}}}, []sdk.LayerSpec{quantities}
}

func (plugin) Annotate(ctx context.Context, docs []*sdk.Document) error {
	for _, doc := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		layer := doc.NewLayer(quantities)
		for _, at := range amount.FindAllStringSubmatchIndex(doc.Text, -1) {
			group := func(i int) string { return doc.Text[max(0, at[2*i]):max(0, at[2*i+1])] }
			span := layer.Add(at[0], at[1]).SetString("kind", kinds[group(3)]).SetBool("approximate", group(1)+group(4) != "")
			if value, err := strconv.ParseFloat(width.Narrow.String(group(2)), 64); err == nil {
				span.SetNumber("value", value)
			}
			if noun, ok := nounBefore(doc.Layer("tokens"), span.Start); ok {
				span.AddLink(sdk.Link{Role: "of", Range: noun})
			}
		}
	}
	return nil
}

// nounBefore returns the noun that ends at an offset, or is one particle away from it.
func nounBefore(tokens *sdk.Layer, offset int) (sdk.Range, bool) {
	i, found := slices.BinarySearchFunc(tokens.Ranges(), offset, func(r sdk.Range, end int) int { return r.End - end })
	if found && i > 0 && tokens.At(i).String("pos") == "助詞" {
		i--
	}
	if !found || tokens.At(i).String("pos") != "名詞" {
		return sdk.Range{}, false
	}
	return tokens.Ranges()[i], true
}

package sdk_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestLayerWithATableWorksAsAnyOther(t *testing.T) {
	table := &sdk.Table{Attributes: []sdk.Attribute{{Name: "pos"}, {Name: "lemma"}}, Cells: []string{"名詞", "桃", "助詞", "も"}}
	for name, c := range map[string]struct {
		change func(*sdk.Layer)
		want   []string
	}{
		"read at once": {func(l *sdk.Layer) {
			var readers sync.WaitGroup
			for range 4 {
				readers.Go(func() { _ = l.At(0).String("pos") + l.Strings("pos")[0] })
			}
			readers.Wait()
		}, []string{"桃", "も", "桃"}},
		"nothing":         {func(*sdk.Layer) {}, []string{"桃", "も", "桃"}},
		"set":             {func(l *sdk.Layer) { l.At(0).SetString("lemma", "腿") }, []string{"腿", "も", "桃"}},
		"fill":            {func(l *sdk.Layer) { l.Strings("lemma")[2] = "腿" }, []string{"桃", "も", "腿"}},
		"add a span":      {func(l *sdk.Layer) { l.Add(0, 0) }, []string{"桃", "も", "桃", ""}},
		"add a column":    {func(l *sdk.Layer) { l.At(1).SetString("reading", "も").SetNumber("score", 1) }, []string{"桃", "も", "桃"}},
		"change its copy": {func(l *sdk.Layer) { l.Clone().At(0).SetString("lemma", "腿") }, []string{"桃", "も", "桃"}},
	} {
		l := (&sdk.Document{Text: "桃も桃"}).NewLayer(sdk.LayerSpec{Name: "tokens"})
		for i := range 3 {
			l.Add(3*i, 3*i+3)
		}
		l.SetTable(table, []uint32{0, 1, 0})
		c.change(l)
		var got []string
		for span := range l.All() {
			got = append(got, span.String("lemma"))
		}
		if !slices.Equal(got, c.want) || !slices.Equal(l.Strings("lemma"), c.want) || table.Cells[1] != "桃" || len(table.Attributes) != 2 {
			t.Errorf("%s: got %v and the table %v, want %v and no change to it", name, got, table, c.want)
		}
	}
}

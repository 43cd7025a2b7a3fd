package rpc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

func randomDocuments(r *rand.Rand) []*sdk.Document {
	word := func() string { return []string{"", "名詞", "動詞", "a", fmt.Sprint(r.IntN(5000))}[r.IntN(5)] }
	docs := make([]*sdk.Document, r.IntN(20))
	for i := range docs {
		// Offsets of every width on the wire.
		d := &sdk.Document{Text: strings.Repeat("x", r.IntN(1<<r.IntN(18)))}
		docs[i] = d
		place := func() sdk.Range { return sdk.Range{Start: r.IntN(len(d.Text) + 1), End: r.IntN(len(d.Text) + 1)} }
		for _, name := range []string{"first", "second"}[r.IntN(3):] {
			l := d.NewLayer(sdk.LayerSpec{Name: name, Standard: word()})
			for range r.IntN(3) * r.IntN(30) {
				at := place()
				s := l.Add(at.Start, at.End)
				for range r.IntN(4) {
					switch r.IntN(6) {
					case 0:
						s.SetString("string", word())
					case 1:
						s.SetNumber("number", r.NormFloat64())
					case 2:
						s.SetBool("bool", r.IntN(2) == 0)
					case 3:
						s.SetList("list", []string{word(), word()}[r.IntN(3):])
					case 4:
						s.AddLink(sdk.Link{Role: word(), Range: place()})
					case 5:
						s.AddLink(sdk.Link{Role: word(), Range: place(), Score: float64(r.IntN(2)), Scored: true})
					}
				}
			}
		}
	}
	return docs
}

func dump(docs []*sdk.Document) string {
	var out strings.Builder
	for _, d := range docs {
		fmt.Fprintf(&out, "%d\n", len(d.Text))
		for _, name := range slices.Sorted(slices.Values(layerNames(nil, []*sdk.Document{d}))) {
			l := d.Layer(name)
			fmt.Fprintf(&out, "%v %v\n", l.Spec(), l.Ranges())
			for _, a := range l.Spec().Attributes {
				fmt.Fprintf(&out, "%q %v %#v\n", l.Strings(a.Name), l.Numbers(a.Name), l.Lists(a.Name))
			}
			for s := range l.All() {
				fmt.Fprintln(&out, s.Links())
			}
		}
	}
	return out.String()
}

func marshal(t testing.TB, docs []*sdk.Document) []byte {
	data, err := proto.Marshal(encodeBatch(docs, layerNames(nil, docs)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func unmarshal(data []byte) ([]*sdk.Document, error) {
	var batch pb.Batch
	if err := proto.Unmarshal(data, &batch); err != nil {
		return nil, err
	}
	return decodeBatch(&batch)
}

func TestDocumentsCrossTheWireWhole(t *testing.T) {
	for seed := range uint64(200) {
		docs := randomDocuments(rand.New(rand.NewPCG(seed, 0)))
		got, err := unmarshal(marshal(t, docs))
		if err != nil || dump(got) != dump(docs) {
			t.Fatalf("seed %d: %v\ngot:\n%s\nwant:\n%s", seed, err, dump(got), dump(docs))
		}
	}
}

// withTable gives some documents a layer whose spans share the rows of one table.
func withTable(r *rand.Rand, docs []*sdk.Document) []*sdk.Document {
	table := &sdk.Table{Attributes: []sdk.Attribute{{Name: "pos"}, {Name: "lemma"}}}
	for _, d := range docs[min(len(docs), r.IntN(2)):] {
		l, rows := d.NewLayer(sdk.LayerSpec{Name: "shared"}), make([]uint32, r.IntN(40))
		for i := range rows {
			table.Cells = append(table.Cells, []string{"", "名詞"}[r.IntN(2)], fmt.Sprint(r.IntN(500)))
			l.Add(0, len(d.Text))
			rows[i] = uint32(r.IntN(table.Len()))
		}
		l.SetTable(table, rows)
	}
	return docs
}

func marshalReply(t testing.TB, docs []*sdk.Document) []byte {
	batch := encodeBatch(docs, nil)
	batch.Layers = encodeLayers(docs, layerNames(nil, docs), true)
	data, err := proto.Marshal(batch)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSharedRowsCrossTheWireShared(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		docs := withTable(r, randomDocuments(r))
		got, err := unmarshal(marshalReply(t, docs))
		for _, d := range got {
			if table, _ := d.Layer("shared").Table(); table == nil && d.Layer("shared").Len() > 0 {
				t.Fatalf("seed %d: the layer came with columns of its own", seed)
			}
		}
		if err != nil || dump(got) != dump(docs) {
			t.Fatalf("seed %d: %v\ngot:\n%s\nwant:\n%s", seed, err, dump(got), dump(docs))
		}
	}
}

func TestNoAllocationForEachToken(t *testing.T) {
	const tokens = 10_000
	d := &sdk.Document{Text: strings.Repeat("x", tokens)}
	l := d.NewLayer(sdk.LayerSpec{Name: "tokens"})
	for i := range tokens {
		l.Add(i, i+1).SetString("lemma", fmt.Sprint(i))
	}
	allocations := testing.AllocsPerRun(3, func() {
		if _, err := unmarshal(marshal(t, []*sdk.Document{d})); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > tokens/50 {
		t.Errorf("%v allocations for %d tokens", allocations, tokens)
	}
}

func FuzzDecodeBatch(f *testing.F) {
	for seed := range uint64(4) {
		docs := randomDocuments(rand.New(rand.NewPCG(seed, 0)))
		f.Add(marshal(f, docs[:min(2, len(docs))]))
		f.Add(marshalReply(f, withTable(rand.New(rand.NewPCG(seed, 1)), []*sdk.Document{{Text: "a"}, {}})))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		docs, err := unmarshal(data)
		if err != nil {
			return
		}
		if _, err := unmarshal(marshal(t, docs)); err != nil {
			t.Errorf("what was decoded does not cross again: %v", err)
		}
	})
}

func TestRedact(t *testing.T) {
	texts := []string{"山田太郎、発熱あり。patient id 0012345678", "咳"}
	for message, want := range map[string]string{
		"unknown word 発熱":                   "unknown word [text]",
		`bad "山田太郎、発熱あり。" at 3`:             `bad "[text]" at 3`,
		"cannot read patient id 0012345678": "cannot read [text]",
		"too short: 咳":                      "too short: [text]",
		"辞書の行 3: no id\n\x1b[2J":            "辞書の行 3: no id  [2J",
	} {
		if got := redactTexts(message, texts); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

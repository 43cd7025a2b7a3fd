// Package biaffine is a graph-based dependency parser after Dozat and Manning (2017). A BiLSTM reads the
// sentence, every word scores every other as its head, and the best tree is labelled arc by arc.
package biaffine

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/tree"
	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// The names of the plugin and of the variant.
const (
	Plugin = "parser"
	Name   = "biaffine"
)

// version counts the layouts of this variant's settings and arrays.
const version = 1

type settings struct {
	// Standard is that of the tokens that the model was trained on, or "" for any.
	Standard string `json:"standard"`
	// Reads lists the attributes of tokens that the corpus had.
	Reads  []string `json:"reads"`
	Width  int      `json:"width"`
	Layers int      `json:"layers"`
	// Tags and Relations list the corpus's labels, less the root's relation. Either is one empty label if it had none.
	Tags      []string `json:"tags"`
	Relations []string `json:"relations"`
	// Crossing says that the corpus's arcs often cross.
	Crossing bool `json:"crossing"`
}

// A Model is an sdk.Annotator.
type Model struct {
	settings   settings
	record     sdk.Record
	vocabulary vocabulary
	params     *nn.Params
	network    network
	makes      sdk.LayerSpec
}

// Open loads a model, whose products then run in int8.
func Open(f *modelfile.File) (*Model, error) {
	m, weights, err := load(f)
	if err != nil {
		return nil, err
	}
	if err := m.build(nn.LoadParams(weights)); err != nil {
		return nil, err
	}
	m.params.Quantize()
	return m, nil
}

// load returns a model that lacks only its network, and the network's weights.
func load(f *modelfile.File) (*Model, *modelfile.File, error) {
	if err := f.CheckVersion(version); err != nil {
		return nil, nil, err
	}
	vocabulary, vocabularyErr := loadVocabulary(f)
	weights, weightsErr := learn.ExpandParams(f)
	m := &Model{record: f.Record, vocabulary: vocabulary}
	return m, weights, cmp.Or(f.Settings(&m.settings), vocabularyErr, weightsErr)
}

func (m *Model) build(params *nn.Params) error {
	m.params, m.network = params, newNetwork(params, m.settings, &m.vocabulary)
	m.makes = sdk.LayerSpec{Name: "tokens", Standard: m.settings.Standard, Roles: []string{treebank.HeadRole}, Schema: layers.ParsedTokens}
	declare := func(name string, labels []string) {
		m.makes.Attributes = append(m.makes.Attributes, sdk.Attribute{Name: name})
		if labels = slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == "" }); len(labels) > 0 {
			m.makes.Schema = layers.WithValues(m.makes.Schema, name, labels)
		}
	}
	declare("upos", m.settings.Tags)
	declare("deprel", append(slices.Clip(m.settings.Relations), treebank.Root))
	return params.Err()
}

func (m *Model) save(source sdk.Source) (*modelfile.File, error) {
	f := modelfile.New(Plugin, Name, version, source)
	m.vocabulary.save(f)
	learn.SaveParams(f, m.params)
	return f, f.SetSettings(m.settings)
}

// Record implements sdk.Recorded.
func (m *Model) Record() sdk.Record { return m.record }

// Layers implements sdk.Annotator.
func (m *Model) Layers() (needs, makes []sdk.LayerSpec) {
	tokens := sdk.LayerSpec{Name: "tokens", Standard: m.settings.Standard}
	for _, name := range m.settings.Reads {
		tokens.Attributes = append(tokens.Attributes, sdk.Attribute{Name: name})
	}
	return []sdk.LayerSpec{{Name: "sentences"}, tokens}, []sdk.LayerSpec{m.makes}
}

const (
	// maxWords is the longest piece of a sentence that is parsed as a whole: time grows with its cube.
	maxWords = 160
	// passWords is about how many words go through the network at once, and so stay in the processor's cache.
	passWords = 384
)

// pieces cuts a sentence into equal parts of at most maxWords.
func pieces(s treebank.Sentence) (parts []treebank.Sentence) {
	n := len(s.Words)
	for i, count := 0, (n+maxWords-1)/maxWords; i < count; i++ {
		parts = append(parts, s.Slice(i*n/count, (i+1)*n/count))
	}
	return parts
}

// Annotate implements sdk.Annotator.
func (m *Model) Annotate(ctx context.Context, docs []*sdk.Document) error {
	sentences := make([][]treebank.Sentence, len(docs))
	var waiting []treebank.Sentence
	for i, doc := range docs {
		sentences[i] = treebank.Read(doc)
		for _, s := range sentences[i] {
			waiting = append(waiting, pieces(s)...)
		}
	}
	// Sentences of like length keep the recurrent products tall to their last step.
	slices.SortStableFunc(waiting, func(a, b treebank.Sentence) int { return len(a.Words) - len(b.Words) })
	decoder, known := tree.Decoder{Crossing: m.settings.Crossing}, map[treebank.Word]*entry{}
	for len(waiting) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := 0
		for words := 0; n < len(waiting) && words < passWords; n++ {
			words += len(waiting[n].Words)
		}
		m.parse(waiting[:n], known, &decoder)
		waiting = waiting[n:]
	}
	for i, doc := range docs {
		for _, s := range sentences[i] {
			join(s)
		}
		treebank.Write(doc, m.makes, sentences[i])
	}
	return nil
}

// parse fills in the sentences' heads, tags and relations. A root gets the relation that it would have to a head.
func (m *Model) parse(sentences []treebank.Sentence, known map[treebank.Word]*entry, decoder *tree.Decoder) {
	var b batch
	distinct := map[*entry]int{}
	for _, s := range sentences {
		b.lengths = append(b.lengths, len(s.Words))
		for _, word := range s.Words {
			e := known[word]
			if e == nil {
				e = m.vocabulary.describe(word)
				known[word] = e
			}
			row, ok := distinct[e]
			if !ok {
				row = len(b.entries)
				distinct[e], b.entries = row, append(b.entries, e)
			}
			b.words = append(b.words, row)
		}
	}
	t := nn.NewTape()
	defer t.Release()
	states := m.network.encode(t, b)
	scores, heads := m.network.scoreArcs(t, states, b.lengths).Data, make([]int, 0, len(b.words))
	for _, s := range sentences {
		n, first := len(s.Words), len(heads)
		decoder.Decode(s.Heads, scores[:n*n])
		scores = scores[n*n:]
		for _, head := range s.Heads {
			heads = append(heads, first+head)
		}
	}
	tags, relations := m.network.label(t, states, heads)
	row := 0
	for _, s := range sentences {
		for i := range s.Words {
			s.Tags[i], s.Relations[i] = m.settings.Tags[tree.Best(tags.Row(row))], m.settings.Relations[tree.Best(relations.Row(row))]
			row++
		}
	}
}

// join makes one tree of a sentence's pieces. The root of each depends on that of the next, as Japanese puts heads last.
func join(s treebank.Sentence) {
	first, root := 0, -1
	for _, piece := range pieces(s) {
		for i := range piece.Heads {
			if piece.Heads[i] += first; piece.Heads[i] == first+i {
				if root >= 0 {
					s.Heads[root] = first + i
				}
				root = first + i
			}
		}
		first += len(piece.Heads)
	}
	s.Relations[root] = treebank.Root
}

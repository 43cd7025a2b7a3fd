package biaffine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/tree"
	"github.com/kaiseki-nlp/kaiseki/plugins/parser/internal/treebank"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// An example is a sentence to learn from, or a piece of a long one. A negative head or label is unknown.
type example struct {
	entries []*entry
	// homographs has, for each word, an entry for every occurrence of its form in the corpus.
	homographs             [][]*entry
	heads, tags, relations []int
}

type corpus struct {
	examples []*example
	words    int
}

// crossingShare is the share of trees with crossing arcs above which a model may give them too.
const crossingShare = 0.05

// readCorpus returns a job's examples, and extends the model's settings and vocabulary to them.
func (m *Model) readCorpus(job sdk.Job) (corpus, error) {
	if err := m.settings.readTokens(job); err != nil {
		return corpus{}, err
	}
	var sentences []treebank.Sentence
	for _, doc := range job.Train {
		sentences = append(sentences, treebank.ReadLabelled(doc)...)
	}
	if err := m.settings.readLabels(sentences); err != nil {
		return corpus{}, err
	}
	m.vocabulary.extend(sentences)
	known, homographs := map[treebank.Word]*entry{}, map[string][]*entry{}
	for _, s := range sentences {
		for _, word := range s.Words {
			if known[word] == nil {
				known[word] = m.vocabulary.describe(word)
			}
			homographs[word.Form] = append(homographs[word.Form], known[word])
		}
	}
	var c corpus
	headless := 0
	for number, s := range sentences {
		// A treebank's sentences nearly all end in a stop, and many of a user's lines do not.
		if number%10 == 9 {
			s = withoutStop(s)
		}
		first := 0
		for _, piece := range pieces(s) {
			e := &example{}
			for i, word := range piece.Words {
				head, relation := piece.Heads[i]-first, slices.Index(m.settings.Relations, piece.Relations[i])
				if head < 0 || head >= len(piece.Words) {
					head, relation = -1, -1
					headless++
				}
				e.entries, e.homographs = append(e.entries, known[word]), append(e.homographs, homographs[word.Form])
				e.heads, e.relations = append(e.heads, head), append(e.relations, relation)
				e.tags = append(e.tags, slices.Index(m.settings.Tags, piece.Tags[i]))
			}
			c.examples, c.words, first = append(c.examples, e), c.words+len(piece.Words), first+len(piece.Words)
		}
	}
	job.Unusable(fmt.Sprintf("heads that are missing, in another sentence, or in another piece of a sentence of over %d words", maxWords), headless)
	return c, nil
}

// withoutStop leaves out a last word that is punctuation, and no word's head.
func withoutStop(s treebank.Sentence) treebank.Sentence {
	last := len(s.Words) - 1
	if last > 0 && strings.TrimFunc(s.Words[last].Form, unicode.IsPunct) == "" && !slices.Contains(s.Heads, last) {
		return s.Slice(0, last)
	}
	return s
}

// readTokens notes the standard of the corpus's tokens, and the attributes that they have.
func (s *settings) readTokens(job sdk.Job) error {
	named := []string{standard.Get(job.Options)}
	for _, doc := range job.Train {
		spec := doc.Layer("tokens").Spec()
		named = append(named, spec.Standard)
		for _, name := range []string{"pos", "subpos", "lemma"} {
			if _, ok := spec.Attribute(name); ok && !slices.Contains(s.Reads, name) {
				s.Reads = append(s.Reads, name)
			}
		}
	}
	for _, name := range named {
		if s.Standard = cmp.Or(s.Standard, name); name != "" && name != s.Standard {
			return fmt.Errorf("the corpus or the option standard says %q, and the model is to read the standard %q; use one standard, or train a new model", name, s.Standard)
		}
	}
	return nil
}

// readLabels adds the labels of the sentences, and notes whether their arcs often cross.
func (s *settings) readLabels(sentences []treebank.Sentence) error {
	tags, relations := map[string]int{}, map[string]int{}
	arcs, trees, crossing := 0, 0, 0
	for _, sentence := range sentences {
		for i, head := range sentence.Heads {
			if tags[sentence.Tags[i]]++; head != treebank.Unknown && head != i {
				relations[sentence.Relations[i]]++
				arcs++
			}
		}
		if len(sentence.Heads) <= maxWords && !slices.Contains(sentence.Heads, treebank.Unknown) {
			if trees++; tree.Crosses(sentence.Heads) {
				crossing++
			}
		}
	}
	if arcs == 0 {
		return errors.New("no token of the corpus has a head; give a treebank, such as a CoNLL-U file with the columns HEAD and DEPREL filled")
	}
	delete(relations, treebank.Root)
	s.Tags, s.Relations = withLabels(s.Tags, tags), withLabels(s.Relations, relations)
	s.Crossing = s.Crossing || float64(crossing) > crossingShare*float64(trees)
	return nil
}

// withLabels appends the counted labels that are new, the commonest first. Where there are none at all, there is the empty one.
func withLabels(labels []string, counts map[string]int) []string {
	for _, label := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		if label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(labels) == 0 {
		return []string{""}
	}
	return labels
}

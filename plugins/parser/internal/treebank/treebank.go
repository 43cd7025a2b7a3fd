// Package treebank reads the sentences of a document for the parser, and writes their trees back.
package treebank

import (
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A Word is what the parser sees of a token.
type Word struct{ Form, Lemma, POS, Subpos string }

// Unknown is the head of a word that has none in its sentence, and is no root.
const Unknown = -1

// A Sentence is the tokens of a sentence that are not white space.
type Sentence struct {
	Words []Word
	// Tokens has the index of each word in its layer.
	Tokens []int
	// Heads has the index of each word's head, or its own for the root. An empty tag or relation is unknown.
	Heads           []int
	Tags, Relations []string
}

// Slice returns the words from start up to end, with their heads still counted from the whole sentence's start.
func (s Sentence) Slice(start, end int) Sentence {
	return Sentence{s.Words[start:end], s.Tokens[start:end], s.Heads[start:end], s.Tags[start:end], s.Relations[start:end]}
}

// Read returns a document's sentences, with no heads or labels yet. A token belongs to the first sentence that ends after its start.
func Read(doc *sdk.Document) []Sentence {
	tokens, sentences := doc.Layer("tokens"), doc.Layer("sentences").Ranges()
	n := tokens.Len()
	all := Sentence{make([]Word, 0, n), make([]int, 0, n), make([]int, n), make([]string, n), make([]string, n)}
	var read []Sentence
	start := 0
	cut := func() {
		if end := len(all.Words); start < end {
			read, start = append(read, all.Slice(start, end)), end
		}
	}
	for token := range tokens.All() {
		for ; len(sentences) > 0 && sentences[0].End <= token.Start; sentences = sentences[1:] {
			cut()
		}
		if strings.TrimSpace(token.Text()) != "" {
			all.Words = append(all.Words, Word{token.Text(), token.String("lemma"), token.String("pos"), token.String("subpos")})
			all.Tokens = append(all.Tokens, token.Index())
		}
	}
	cut()
	return read
}

// ReadLabelled is Read with the document's own heads and labels. A word without a head is the root
// if it is the only one, or if its relation says so.
func ReadLabelled(doc *sdk.Document) []Sentence {
	tokens, sentences := doc.Layer("tokens"), Read(doc)
	for _, s := range sentences {
		words := map[sdk.Range]int{}
		for i, token := range s.Tokens {
			words[tokens.At(token).Range] = i
		}
		var headless []int
		for i, index := range s.Tokens {
			token := tokens.At(index)
			s.Heads[i], s.Tags[i], s.Relations[i] = Unknown, token.String("upos"), token.String("deprel")
			at := slices.IndexFunc(token.Links(), func(link sdk.Link) bool { return link.Role == HeadRole })
			if at < 0 {
				headless = append(headless, i)
			} else if head, ok := words[token.Links()[at].Range]; ok && head != i {
				s.Heads[i] = head
			}
		}
		for _, i := range headless {
			if len(headless) == 1 && len(s.Words) > 1 || s.Relations[i] == Root {
				s.Heads[i] = i
			}
		}
	}
	return sentences
}

const (
	// HeadRole is the role of the link from a word to its head.
	HeadRole = "head"
	// Root is the relation that CoNLL-U gives a root, and no other word.
	Root = "root"
)

// Write gives a document's tokens the sentences' tags and trees, as a layer of the spec that has no other
// attributes. The host keeps those of the tokens that it sent. A token of white space is in no tree.
func Write(doc *sdk.Document, spec sdk.LayerSpec, sentences []Sentence) {
	ranges := doc.Layer("tokens").Ranges()
	tokens := doc.NewLayer(spec)
	tokens.Extend(ranges)
	tags, relations := tokens.Strings("upos"), tokens.Strings("deprel")
	for _, s := range sentences {
		for i, token := range s.Tokens {
			tags[token], relations[token] = s.Tags[i], s.Relations[i]
			if head := s.Heads[i]; head != i {
				tokens.At(token).AddLink(sdk.Link{Role: HeadRole, Range: ranges[s.Tokens[head]]})
			}
		}
	}
}

package plus

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas/internal/discourse"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The first character of a feature says what kind it is.
const (
	lemmaFeature     = 'L'
	classFeature     = 'P' // pos and subpos
	typeFeature      = 'T'
	formFeature      = 'F'
	charFeature      = 'C'
	lastCharFeature  = 'E'
	scriptFeature    = 'S'
	mostCharsPerWord = 6
)

// A speller spells out the features of words. It is not safe for concurrent use.
type speller struct {
	lemma, surface text.Normalized
	key            []rune
}

// lemmaOf returns the word's normalised lemma, or its surface where it has none, until the next call.
func (s *speller) lemmaOf(d *discourse.Document, word int) []rune {
	s.lemma.Set(cmp.Or(d.Tag(word, discourse.Lemma), d.Surface(word)))
	return s.lemma.Runes
}

func (s *speller) spell(kind rune, parts ...string) []rune {
	s.key = append(s.key[:0], kind)
	for _, part := range parts {
		for _, r := range part {
			s.key = append(s.key, r)
		}
	}
	return s.key
}

func (s *speller) classOf(d *discourse.Document, word int) []rune {
	return s.spell(classFeature, d.Tag(word, discourse.POS), "/", d.Tag(word, discourse.Subpos))
}

// features calls add with each feature of a word and its weight, and returns the word's lemmaOf.
func (s *speller) features(d *discourse.Document, word int, add func(key []rune, weight float32)) []rune {
	lemma := s.lemmaOf(d, word)
	s.key = append(s.spell(lemmaFeature), lemma...)
	add(s.key, 1)
	add(s.classOf(d, word), 1)
	if ctype := d.Tag(word, discourse.CType); ctype != "" {
		add(s.spell(typeFeature, ctype), 1)
	}
	if cform := d.Tag(word, discourse.CForm); cform != "" {
		add(s.spell(formFeature, cform), 1)
	}
	s.surface.Set(d.Surface(word))
	chars, types := s.surface.Runes, s.surface.Types
	if len(chars) == 0 {
		return lemma
	}
	add(append(s.spell(scriptFeature), '0'+rune(types[0]), '0'+rune(types[len(types)-1]), '0'+rune(min(len(chars), 4))), 1)
	add(append(s.spell(lastCharFeature), chars[len(chars)-1]), 1)
	chars = chars[:min(len(chars), mostCharsPerWord)]
	for _, c := range chars {
		add(append(s.spell(charFeature), c), 1/float32(len(chars)))
	}
	return lemma
}

// A rank says what the words of a class can be.
type rank uint8

const (
	// A function word is neither predicate nor argument. It joins the unit of the word before it.
	functionWord rank = iota
	// A content word heads a unit.
	contentWord
	// A referent is a content word that a later sentence may also take as an argument.
	referent
)

// A vocabulary numbers the features that have an embedding, and ranks the word classes.
type vocabulary struct {
	features *text.Trie
	// ranks has an entry for each feature; only those of classes are read.
	ranks []uint8
}

func (v vocabulary) size() int { return len(v.ranks) }

// rankOf lets a word of an unknown class be anything.
func (v vocabulary) rankOf(class []rune) rank {
	if id, ok := v.features.Lookup(class); ok {
		return rank(v.ranks[id])
	}
	return referent
}

// A usage counts the words that have a feature, and what they were.
type usage struct{ words, arguments, predicates int }

// rank adds one to each count, so that a class is ruled out only on evidence.
func (u usage) rank() rank {
	switch {
	case 25*(u.arguments+1) > u.words:
		return referent
	case 200*(u.arguments+u.predicates+1) > u.words:
		return contentWord
	}
	return functionWord
}

func countFeatures(docs []*discourse.Document) map[string]*usage {
	counts := map[string]*usage{}
	var s speller
	for _, d := range docs {
		uses := make([]usage, len(d.Words))
		for _, sentence := range d.Sentences {
			for _, p := range sentence.Predicates {
				uses[p.Word].predicates = 1
				for _, a := range p.Arguments {
					uses[a.Word].arguments = 1
				}
			}
		}
		for word, use := range uses {
			s.features(d, word, func(key []rune, _ float32) {
				u := counts[string(key)]
				if u == nil {
					u = &usage{}
					counts[string(key)] = u
				}
				*u = usage{u.words + 1, u.arguments + use.arguments, u.predicates + use.predicates}
			})
		}
	}
	return counts
}

// extend returns v, which may be empty, with the features that docs have often enough. Those it had keep their numbers.
func (v vocabulary) extend(docs []*discourse.Document) (vocabulary, error) {
	keys, ranks, counts := make([]string, v.size()), slices.Clone(v.ranks), countFeatures(docs)
	if v.features != nil {
		for key, id := range v.features.All() {
			keys[id] = key
			delete(counts, key)
		}
	}
	const leastCount = 3
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if u := counts[key]; u.words >= leastCount || key[0] == classFeature {
			keys, ranks = append(keys, key), append(ranks, uint8(u.rank()))
		}
	}
	features, err := text.NewTrie(keys, nil)
	return vocabulary{features, ranks}, err
}

package tagger

import (
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/linear"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A lookup finds the words of a group of sentences in the lexicon.
type lookup struct {
	// tokens holds the sentences end to end, with a margin around each.
	tokens []token
	runes  []rune
	walks  []walk
}

// A walk is a place in the trie, part of the way through a token.
type walk struct {
	node           text.Node
	token, at, end int32
}

// find sets the tokens. All words take their first step in the trie, then all their second, and so
// on, in loops that do not branch on what they find: that way the slow loads from the lexicon overlap.
func (l *lookup) find(lex *lexicon.Lexicon, sentences []lexicon.Sentence) {
	trie, runes, walks, count := lex.Trie, l.runes[:0], l.walks[:0], margin
	for _, s := range sentences {
		for i, w := range s.Words {
			walks = append(walks, walk{trie.Root(), int32(count + i), int32(len(runes)) + w.Start, int32(len(runes)) + w.End})
		}
		runes, count = append(runes, s.Text.Runes...), count+len(s.Words)+margin
	}
	tokens := slices.Grow(l.tokens[:0], count)[:count]
	clear(tokens)
	l.tokens, l.runes, l.walks = tokens, runes, walks
	for len(walks) > 0 {
		kept := 0
		for _, w := range walks {
			r, token := runes[w.at], &tokens[w.token]
			node := trie.Next(w.node, trie.Code(r))
			entry, _ := node.Value()
			token.entry, token.hash = int32(max(entry, 0)), (token.hash+uint32(r))*0x9E3779B1
			walks[kept] = walk{node, w.token, w.at + 1, w.end}
			kept += linear.One(w.at+1 < w.end)
		}
		walks = walks[:kept]
	}
	for i := range tokens {
		token := &tokens[i]
		token.class, token.first = lex.Classes[token.entry], lex.First(int(token.entry))
	}
	for _, s := range sentences {
		for i, w := range s.Words {
			tokens[margin+i].guessTag(lex, s.Text, w)
		}
		tokens = tokens[margin+len(s.Words):]
	}
}

// guessTag sets a token's likeliest tag and, where the lexicon may lack its analysis, its shape.
func (t *token) guessTag(lex *lexicon.Lexicon, sentence *text.Normalized, w lexicon.Word) {
	class := t.class
	// Only a word that has been edited or seen is trusted to have all its analyses.
	if class&lexicon.TagField == 0 || !class.Seen() && class.Source() != lexicon.Core {
		chars := sentence.Runes[w.Start:w.End]
		if w.Listed {
			chars = chars[:1]
		}
		if t.shape = int32(lex.FindShape(chars)); class&lexicon.TagField == 0 {
			class = lex.Classes[t.shape]
		}
	}
	t.tag, t.group = uint32(class&lexicon.TagField), uint32(class&lexicon.GroupField>>12)
}

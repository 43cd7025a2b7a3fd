package engine

import (
	"context"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Direct runs a plugin's default model on one text at a time, with no host. It opens the model at first use, and is safe for concurrent use.
type Direct struct{ plain, tagging func() sdk.Annotator }

// NewDirect returns the Direct of a plugin whose default model is built in.
func NewDirect(p sdk.Plugin) Direct {
	opener := func(options sdk.Values) func() sdk.Annotator {
		return sync.OnceValue(func() sdk.Annotator {
			a, err := p.Open(context.Background(), sdk.Config{Options: options})
			if err != nil {
				panic(err) // only a damaged executable has a built-in model that fails to open
			}
			return a
		})
	}
	return Direct{opener(sdk.Values{tags.Name: "false"}), opener(nil)}
}

// Words returns the words of a text, as parts of it.
func (d Direct) Words(text string) []string {
	ranges := tokensOf(d.plain(), text).Ranges()
	words := make([]string, len(ranges))
	for i, r := range ranges {
		words[i] = text[r.Start:r.End]
	}
	return words
}

// Tokens returns the words of a text with their attributes.
func (d Direct) Tokens(text string) *sdk.Layer { return tokensOf(d.tagging(), text) }

func tokensOf(a sdk.Annotator, text string) *sdk.Layer {
	doc := &sdk.Document{Text: validUTF8(text)}
	_ = a.Annotate(context.Background(), []*sdk.Document{doc}) // it fails only when cancelled
	return doc.Layer("tokens")
}

// validUTF8 returns a text with _ for each byte that is not UTF-8, so that its offsets stay the same.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			valid[at] = '_'
		}
		at += size
	}
	return string(valid)
}

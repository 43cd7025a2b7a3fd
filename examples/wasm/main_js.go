package main

import (
	"syscall/js"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/pointwise"
)

// main gives JavaScript the function kaisekiWords, and stays to answer it.
func main() {
	js.Global().Set("kaisekiWords", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var words []any
		for _, word := range pointwise.Words(args[0].String()) {
			words = append(words, word)
		}
		return words
	}))
	select {}
}

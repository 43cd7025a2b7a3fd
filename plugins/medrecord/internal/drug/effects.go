package drug

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

//go:embed effects.tsv
var effectTable string

// effects gives, for a class of drugs, the concepts that it often causes and those that it is often given for.
var effects = sync.OnceValue(func() map[string][2][]string {
	classes := map[string][2][]string{}
	for row := range note.Rows(effectTable) {
		for class := range strings.FieldsSeq(row[0]) {
			classes[class] = [2][]string{strings.Fields(row[1]), strings.Fields(row[2])}
		}
	}
	return classes
})

// usualEffect returns 1 if a class often causes a finding, 2 if it is often given for it, 3 if neither, and 0 if the table lacks the class.
func usualEffect(class string, concepts []string) learn.Key {
	lists, ok := effects()[class]
	if !ok {
		return 0
	}
	for _, concept := range concepts {
		for i, list := range lists {
			if slices.Contains(list, concept) {
				return learn.Key(1 + i)
			}
		}
	}
	return 3
}

package drug

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

//go:embed effects.tsv
var effectTable string

// effects lists the concepts that a kind of drug often causes, and those that it is often given for.
type effects struct{ caused, treated []string }

var effectsByKind = sync.OnceValue(func() map[string]*effects {
	kinds := map[string]*effects{}
	for row := range note.Rows(effectTable) {
		e := &effects{strings.Fields(row[1]), strings.Fields(row[2])}
		for kind := range strings.FieldsSeq(row[0]) {
			kinds[kind] = e
		}
	}
	return kinds
})

// effectsOf returns the effects of a drug by the longest ending of an ingredient, or else by its name or its class. It may return nil.
func effectsOf(e formulary.Entry) *effects {
	for _, name := range append(slices.Clip(e.Generic), e.Name) {
		for at := range name {
			if found := effectsByKind()[name[at:]]; found != nil {
				return found
			}
		}
	}
	return effectsByKind()[e.Class]
}

// What a kind of drug has to do with a finding.
const (
	unlisted learn.Key = iota
	causes
	treats
	unrelated
)

func (e *effects) of(f *Finding) learn.Key {
	if e == nil {
		return unlisted
	}
	for _, concept := range f.Concepts {
		if slices.Contains(e.caused, concept) {
			return causes
		}
		if slices.Contains(e.treated, concept) {
			return treats
		}
	}
	return unrelated
}

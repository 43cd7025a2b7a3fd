package medexcrf

import (
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
)

// longestName is the most characters of a name that adapting adds to the lexicon. A longer one is a phrase of one note.
const longestName = 16

// corrections returns the changes to a model's lexicon that corrected sentences call for, so that
// they hold in other sentences too. A name that the model missed altogether is added. One that it
// found at least twice, and that is never part of a mention, becomes a plain word.
func corrections(old *plus, sentences []mention.Lesson) []lexicon.Entry {
	missed, kept, refused := map[string]bool{}, map[string]bool{}, map[string]int{}
	var scratch mention.Scratch
	for _, s := range sentences {
		found := old.finder.Find(nil, &scratch, s.Sentence, nil)
		for _, gold := range s.Mentions {
			name := s.Runes[gold.Start:gold.End]
			class, _, _ := old.lexicon.Lookup(name)
			isNew := !class.IsName() && 1 < len(name) && len(name) <= longestName && !slices.ContainsFunc(found, gold.Overlaps)
			if isNew || old.finder.Anchored && !mention.HasAnchor(old.lexicon, s.Sentence, gold) {
				missed[string(name)] = true
			}
		}
		for _, w := range old.lexicon.Cut(nil, s.Runes, s.Types) {
			span, name := mention.Span{Start: int(w.Start), End: int(w.End)}, string(s.Runes[w.Start:w.End])
			switch {
			case !w.Class.IsName():
			case slices.ContainsFunc(s.Mentions, span.Overlaps):
				kept[name] = true
			case slices.ContainsFunc(found, span.Overlaps):
				refused[name]++
			}
		}
	}
	var entries []lexicon.Entry
	for _, name := range slices.Sorted(maps.Keys(missed)) {
		entries = append(entries, lexicon.Entry{Word: name, Class: lexicon.Finding})
	}
	for _, name := range slices.Sorted(maps.Keys(refused)) {
		if refused[name] >= 2 && !kept[name] {
			entries = append(entries, lexicon.Entry{Word: name, Class: lexicon.Plain})
		}
	}
	return entries
}

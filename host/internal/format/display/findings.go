package display

import (
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A FindingName is one of the things that a finding names. A coordinated mention has several.
type FindingName struct{ Name, ICD10, StandardName, Match string }

var (
	// NameLists are the parallel lists of a coordinated mention, in the order of findingName.
	NameLists = []string{"names", "icd10s", "standard_names", "matches"}
	// NameColumns are the same for a row of a table.
	NameColumns = []string{"name", "icd10", "standard_name", "match"}
	// FindingColumns come first in a table of findings, in this order.
	FindingColumns = []string{"certainty", "subject", "time", "section", "cue", "score"}
)

// FindingNames returns the things that a finding names, which are at least one.
func FindingNames(f sdk.Span) []FindingName {
	count := len(f.List("names"))
	if count == 0 {
		return []FindingName{{f.Text(), f.String("icd10"), f.String("standard_name"), f.String("match")}}
	}
	names := make([]FindingName, count)
	for i := range names {
		at := func(list int) string {
			if values := f.List(NameLists[list]); i < len(values) {
				return values[i]
			}
			return ""
		}
		names[i] = FindingName{at(0), at(1), at(2), at(3)}
	}
	return names
}

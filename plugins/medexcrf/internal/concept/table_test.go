package concept

import (
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
)

func TestBuiltinTableIsSound(t *testing.T) {
	rows, err := BuiltinRows()
	if err != nil {
		t.Fatal(err)
	}
	table, err := New(nil)
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for _, row := range rows {
		listed[row.Concept] = true
	}
	for _, row := range rows {
		if code, ok := icd.ParseCodes(row.Code); !ok || code != row.Code {
			t.Errorf("%s has the code %q", row.Concept, row.Code)
		}
		for _, broader := range row.Broader {
			if !listed[broader] || slices.Contains(table.concepts[broader].appendNames(nil), row.Concept) {
				t.Errorf("%s is under %s, which has no row or is under it in turn", row.Concept, broader)
			}
		}
	}
	if len(listed) < 1500 {
		t.Errorf("%d concepts, want 1,500", len(listed))
	}
}

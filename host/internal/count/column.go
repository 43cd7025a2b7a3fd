package count

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A Column is a column of the input to group by. A Period other than "" reads it as dates, and cuts them.
type Column struct {
	Name   string
	Period Period
}

// ParseColumn reads COLUMN or COLUMN:PERIOD. A colon that no period follows is part of the name.
func ParseColumn(written string) Column {
	written = strings.TrimSpace(written)
	for _, period := range Periods {
		for _, colon := range []string{":", "："} {
			if name, ok := strings.CutSuffix(written, colon+string(period)); ok {
				return Column{name, period}
			}
		}
	}
	return Column{Name: written}
}

// Cell returns the [Key] of the field of a document's meta that has that name, as [table.Fold] sees names, and whether there is one.
func Cell(d *sdk.Document, column string) (string, bool) {
	at := slices.IndexFunc(d.Meta, func(f sdk.Field) bool { return f.Name == column })
	if at < 0 {
		folded := table.Fold(column)
		at = slices.IndexFunc(d.Meta, func(f sdk.Field) bool { return table.Fold(f.Name) == folded })
	}
	if at < 0 {
		return "", false
	}
	return Key(d.Meta[at].Value), true
}

// Key spells a value so that those which people mean as one are equal: in narrow letters and digits, with no spaces around it.
func Key(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return strings.TrimSpace(norm.NFKC.String(value))
	case time.Time:
		return value.Format(time.DateTime)
	case json.Marshaler:
		written, _ := value.MarshalJSON() // meta that was read as JSON holds its own bytes
		var text string                   // null leaves it empty
		if json.Unmarshal(written, &text) == nil {
			return Key(text)
		}
		return Key(string(written))
	}
	return Key(fmt.Sprint(value))
}

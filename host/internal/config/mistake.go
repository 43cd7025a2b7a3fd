// Package config reads pipelines and training recipes. It is strict, and collects
// every mistake, each with its place and where possible its fix.
package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
)

// A Place is where something was written: a position in a file or, with no Line, a file or a flag.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Mistake is one fault in a pipeline or a recipe.
type Mistake struct {
	Place   Place
	Message string
}

// Mistakes is an error that lists them a line each.
type Mistakes []Mistake

// Add notes a mistake, unless it is noted already, as it may be by way of a YAML alias.
func (m *Mistakes) Add(place Place, format string, args ...any) {
	mistake := Mistake{place, fmt.Sprintf(format, args...)}
	if len(*m) <= mostMistakes && !slices.Contains(*m, mistake) {
		*m = append(*m, mistake)
	}
}

const mostMistakes = 100

// Err returns the mistakes in the order of their places, or nil if there are none.
func (m Mistakes) Err() error {
	if len(m) == 0 {
		return nil
	}
	slices.SortStableFunc(m, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.Place.Line, b.Place.Line), cmp.Compare(a.Place.Column, b.Place.Column))
	})
	return m
}

func (m Mistakes) Error() string {
	var lines []string
	for _, mistake := range m[:min(len(m), mostMistakes)] {
		if mistake.Place.File == "" {
			lines = append(lines, mistake.Message)
			continue
		}
		lines = append(lines, fmt.Sprintf("%s: %s", mistake.Place, mistake.Message))
	}
	if len(m) > mostMistakes {
		lines = append(lines, "and more")
	}
	return strings.Join(lines, "\n")
}

// Unknown words the mistake of naming a thing that is not among the known ones of its kind.
func Unknown(kind, name string, known []string) string {
	message := fmt.Sprintf("unknown %s %q", kind, shorten(name))
	if len(known) == 0 {
		return message + "; there are none"
	}
	plain := strings.ToLower(strings.TrimSpace(width.Fold.String(shorten(name))))
	distance := func(other string) int { return levenshtein.ComputeDistance(plain, other) }
	nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= max(2, len(nearest)/3) && distance(nearest) < len(nearest) {
		return fmt.Sprintf("%s; did you mean %q?", message, nearest)
	}
	return fmt.Sprintf("%s; choose from %s", message, strings.Join(known, ", "))
}

// shorten keeps a message short, and keeps a note that was named as the pipeline by mistake out of it.
func shorten(name string) string {
	const most = 48
	if len(name) <= most {
		return name
	}
	return strings.ToValidUTF8(name[:most/4], "") + "…"
}

// Package display turns spans into text for people, as tables, reports and terminals show them.
package display

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Inline passes d's text, in order, to plain and marked. Tags cannot overlap, so it leaves out a span that would.
func Inline(out *stream.Output, d *sdk.Document, spans []sdk.Span, plain func(string), marked func(sdk.Span)) {
	slices.SortStableFunc(spans, func(a, b sdk.Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	copied, dropped := 0, 0
	for _, span := range spans {
		if span.Start < copied || span.Start == span.End {
			dropped++
			continue
		}
		plain(d.Text[copied:span.Start])
		marked(span)
		copied = span.End
		out.Spill()
	}
	plain(d.Text[copied:])
	if dropped > 0 {
		out.WarnAbout(d, fmt.Sprintf("spans left unmarked because they are empty or overlap another: %d", dropped))
	}
}

// LinksText returns the words that a span's links of one role point to, with their scores if asked.
func LinksText(text string, s sdk.Span, role string, scores bool) string {
	var targets []string
	for _, link := range s.Links() {
		if link.Role != role {
			continue
		}
		target := text[link.Start:link.End]
		if link.Scored && scores {
			target += fmt.Sprintf(" (%.2f)", link.Score)
		}
		targets = append(targets, target)
	}
	return strings.Join(targets, ListSeparator)
}

// ListSeparator stands between the items of a list in one cell.
const ListSeparator = "; "

// AttributeText returns an attribute of any type as text, or "" if it is absent.
func AttributeText(s sdk.Span, a sdk.Attribute) string {
	switch a.Type {
	case sdk.String:
		return s.String(a.Name)
	case sdk.List:
		return strings.Join(s.List(a.Name), ListSeparator)
	}
	n, ok := s.Number(a.Name)
	switch {
	case !ok:
		return ""
	case a.Type == sdk.Bool:
		return strconv.FormatBool(n != 0)
	}
	return string(jsonl.AppendNumber(nil, n))
}

// SentenceRanges returns d's sentences, splitting its text if it has no such layer.
func SentenceRanges(d *sdk.Document) []sdk.Range {
	if l := d.Layer("sentences"); l != nil {
		return l.Ranges()
	}
	return text.AppendSentences(nil, d.Text)
}

// ShownLayer returns the layer that a table or page shows: the one asked for, or
// findings, or the last that the pipeline makes or the documents have. It may have no name.
func ShownLayer(out *stream.Output, docs []*sdk.Document) (sdk.LayerSpec, error) {
	specs := slices.Clone(out.Makes)
	preferred, known := len(specs), len(specs) > 0
	for _, d := range docs {
		known = known || d.Error == ""
		for _, l := range d.Layers() {
			specs = append(specs, l.Spec())
		}
	}
	if preferred == 0 {
		preferred = len(specs)
	}
	shown := sdk.LayerSpec{Name: out.Layer}
	for _, spec := range specs[:preferred] {
		if out.Layer == "" && shown.Name != "findings" {
			shown.Name = spec.Name
		}
	}
	var names []string
	for _, spec := range specs {
		if !slices.Contains(names, spec.Name) {
			names = append(names, spec.Name)
		}
		if spec.Name != shown.Name {
			continue
		}
		for _, a := range spec.Attributes {
			if _, ok := shown.Attribute(a.Name); !ok {
				shown.Attributes = append(shown.Attributes, a)
			}
		}
		for _, role := range spec.Roles {
			if !slices.Contains(shown.Roles, role) {
				shown.Roles = append(shown.Roles, role)
			}
		}
	}
	if out.Layer != "" && known && len(docs) > 0 && !slices.Contains(names, out.Layer) {
		return shown, stream.Usagef("--layer: there is no layer %q; the layers are: %s", out.Layer, stream.Printable(strings.Join(names, ", ")))
	}
	return shown, nil
}

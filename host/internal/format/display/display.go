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
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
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

// Layers returns the layers that the pipeline makes, and then the others of docs, each with all the attributes and roles that it has in any.
func Layers(out *stream.Output, docs []*sdk.Document) []sdk.LayerSpec {
	specs := slices.Clone(out.Makes)
	for _, d := range docs {
		for _, l := range d.Layers() {
			if at := slices.IndexFunc(specs, func(s sdk.LayerSpec) bool { return s.Name == l.Name() }); at >= 0 {
				specs[at] = Merge(specs[at], l.Spec())
			} else if len(specs) < jsonl.MaxNames {
				specs = append(specs, l.Spec())
			}
		}
	}
	return specs
}

// Merge returns a spec with what another of the same layer adds to it. An attribute to which they give different types is a string.
func Merge(spec, other sdk.LayerSpec) sdk.LayerSpec {
	for _, a := range other.Attributes {
		switch at := slices.IndexFunc(spec.Attributes, func(b sdk.Attribute) bool { return b.Name == a.Name }); {
		case at < 0 && len(spec.Attributes) < jsonl.MaxNames:
			spec.Attributes = append(slices.Clip(spec.Attributes), a)
		case at >= 0 && spec.Attributes[at].Type != a.Type && spec.Attributes[at].Type != sdk.String:
			spec.Attributes = slices.Clone(spec.Attributes)
			spec.Attributes[at].Type = sdk.String
		}
	}
	for _, role := range other.Roles {
		if !slices.Contains(spec.Roles, role) && len(spec.Roles) < jsonl.MaxNames {
			spec.Roles = append(slices.Clip(spec.Roles), role)
		}
	}
	spec.Standard, spec.Schema = cmp.Or(spec.Standard, other.Standard), cmp.Or(spec.Schema, other.Schema)
	return spec
}

// ShownLayer returns, with its schema, the layer that a table or page shows: the one asked for, or else the last primary one,
// or else the last of all that the pipeline makes or, with no pipeline, that the documents have. It may have no name.
func ShownLayer(out *stream.Output, docs []*sdk.Document) (sdk.LayerSpec, error) {
	specs := Layers(out, docs)
	shown, isPrimary := sdk.LayerSpec{Name: out.Layer}, false
	var names []string
	for i, spec := range specs {
		names = append(names, spec.Name)
		primary := layers.Schema(spec).Primary
		if out.Layer == spec.Name || out.Layer == "" && (i < len(out.Makes) || len(out.Makes) == 0) && (primary || !isPrimary) {
			shown, isPrimary = spec, primary
		}
	}
	known := len(out.Makes) > 0 || slices.ContainsFunc(docs, func(d *sdk.Document) bool { return d.Error == "" })
	if out.Layer != "" && known && len(docs) > 0 && !slices.Contains(names, out.Layer) {
		return shown, stream.Usagef("--layer: there is no layer %q; the layers are: %s", out.Layer, stream.Printable(strings.Join(names, ", ")))
	}
	return layers.Complete(shown), nil
}

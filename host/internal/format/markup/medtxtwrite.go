package markup

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

type medtxtWriter struct {
	*stream.Output
	begun   bool
	foreign int // entities whose label is none of MedTxt's
}

// WriteMedTxt writes MedTxt's XML.
func WriteMedTxt(out *stream.Output) (stream.Encoder, error) {
	w := &medtxtWriter{Output: out}
	return stream.Encoder{Encode: w.article, Finish: func() error {
		w.begin()
		w.Print("</articles>\n</root>\n")
		if w.foreign > 0 && w.Warn != nil {
			w.Warn(fmt.Sprintf("entities left unmarked because MedTxt has no tag for their label: %d", w.foreign))
		}
		return nil
	}}, nil
}

// begin writes all that precedes the first article: the input's own metadata, if that was MedTxt too.
func (w *medtxtWriter) begin() {
	if w.begun {
		return
	}
	if w.begun = true; w.Preamble != nil && w.Preamble.Load() != nil {
		w.Print(xml.Header, *w.Preamble.Load())
		return
	}
	w.Print(xml.Header, "<root>\n<metadata><name/><dataset/><language>ja</language><creator>kaiseki</creator><version>",
		string(AppendXML(nil, w.Version)), "</version><release-date/><origin/></metadata>\n<articles>\n")
}

func (w *medtxtWriter) article(d *sdk.Document) error {
	if d.Error == "" && d.Layer("findings") == nil && d.Layer("entities") == nil {
		return stream.Usagef(`medtxt shows the layer "findings" or "entities", which document %s lacks; run a pipeline that makes one, or choose another format with --to`, w.Name(d))
	}
	title := ""
	if i := slices.IndexFunc(d.Meta, func(f sdk.Field) bool { return f.Name == "title" }); i >= 0 {
		title = jsonl.FieldText(d.Meta[i].Value)
	}
	if strings.ContainsFunc(d.Text, OutsideXML) {
		w.WarnAbout(d, "control characters became U+FFFD, as XML cannot hold them")
	}
	var spans []sdk.Span
	var tags map[sdk.Span]medtxtTag
	if !w.WarnIfFailed(d) {
		spans, tags = w.tagged(d)
	}
	plain := func(text string) { w.Buffer = AppendXML(w.Buffer, text) }
	w.begin()
	w.Print("<article", XMLAttribute("id", d.ID), XMLAttribute("title", title), ">")
	display.Inline(w.Output, d, spans, plain, func(span sdk.Span) {
		w.Print("<", tags[span].name, tags[span].attributeOf(span), ">")
		plain(span.Text())
		w.Print("</", tags[span].name, ">")
	})
	w.Print("</article>\n")
	return nil
}

// tagged returns the spans to mark, and the tag of each. Findings stand for the diseases among the entities.
func (w *medtxtWriter) tagged(d *sdk.Document) ([]sdk.Span, map[sdk.Span]medtxtTag) {
	spans, tags, found := slices.Collect(d.Layer("findings").All()), map[sdk.Span]medtxtTag{}, map[sdk.Range]bool{}
	for _, finding := range spans {
		tags[finding], found[finding.Range] = medtxtTags[0], true
	}
	for entity := range d.Layer("entities").All() {
		label := entity.String("label")
		switch i := slices.IndexFunc(medtxtTags, func(t medtxtTag) bool { return t.label == label || label == "" && t.name == entity.String("tag") }); {
		case i == 0 && found[entity.Range]:
		case i >= 0:
			spans, tags[entity] = append(spans, entity), medtxtTags[i]
		case !found[entity.Range]:
			w.foreign++
		}
	}
	return spans, tags
}

// attributeOf returns the tag's attribute for a span, with a value that the DTD allows, or "".
func (t medtxtTag) attributeOf(span sdk.Span) string {
	value := strings.Replace(strings.ToLower(cmp.Or(span.String("state"), span.String(t.attribute))), "suspected", "suspicious", 1)
	switch {
	case slices.Contains(t.values, value):
		return XMLAttribute(t.attribute, value)
	case t.required:
		return XMLAttribute(t.attribute, t.values[len(t.values)-1])
	}
	return ""
}

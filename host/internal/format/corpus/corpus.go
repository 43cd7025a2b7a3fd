// Package corpus holds what the readers and writers of annotated corpora share.
package corpus

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// StringAttributes returns attributes of type String with these names.
func StringAttributes(names ...string) []sdk.Attribute {
	attributes := make([]sdk.Attribute, len(names))
	for i, name := range names {
		attributes[i].Name = name
	}
	return attributes
}

// These are the layers as the readers of treebanks start them. Reading may add attributes and roles.
var (
	SentenceSpec  = sdk.LayerSpec{Name: "sentences"}
	JumanSpec     = sdk.LayerSpec{Name: "tokens", Standard: "juman", Attributes: StringAttributes(MeCabFeatures[:]...)}
	PhraseSpec    = sdk.LayerSpec{Name: "phrases", Attributes: StringAttributes("relation"), Roles: []string{"head"}}
	PredicateSpec = sdk.LayerSpec{Name: "predicates", Roles: []string{"ga", "wo", "ni"}}
	EntitySpec    = sdk.LayerSpec{Name: "entities", Attributes: StringAttributes("label")}
)

// FindingSpec is the layer of findings as a corpus gives it.
var FindingSpec = sdk.LayerSpec{Name: "findings", Attributes: StringAttributes("certainty")}

// EscapePercent writes %, white space, control characters and the reserved ones as in a URL.
func EscapePercent(text, reserved string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r != '%' && !Awkward(r) && !strings.ContainsRune(reserved, r) {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

// UnescapePercent leaves alone a text that escapePercent cannot have made.
func UnescapePercent(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

// Awkward reports whether a character may end a field or a line for some program, or get lost.
func Awkward(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }

// A Draft is a document whose text is still growing.
type Draft struct {
	sdk.Document
	Text strings.Builder
}

// Add appends to the text, and returns where the addition lies.
func (d *Draft) Add(text string) sdk.Range {
	start := d.Text.Len()
	d.Text.WriteString(text)
	return sdk.Range{Start: start, End: d.Text.Len()}
}

// Finish ends the draft.
func (d *Draft) Finish() (*sdk.Document, error) {
	if d.Text.Len() > sdk.MaxDocumentBytes {
		return nil, stream.ErrTooLong
	}
	done := &sdk.Document{ID: d.ID, Text: d.Text.String(), Meta: d.Meta, Error: d.Error}
	for _, l := range d.Layers() {
		done.SetLayer(l)
		if err := l.Validate(); err != nil {
			return nil, err
		}
	}
	return done, nil
}

// CopySpans gives d a new layer with these spans, which are from a layer of that spec.
func CopySpans(d *sdk.Document, spec sdk.LayerSpec, spans []sdk.Span) {
	l := d.NewLayer(spec)
	for _, from := range spans {
		to := l.Add(from.Start, from.End)
		for _, a := range spec.Attributes {
			switch n, ok := from.Number(a.Name); {
			case a.Type == sdk.String:
				to.SetString(a.Name, from.String(a.Name))
			case a.Type == sdk.List:
				to.SetList(a.Name, from.List(a.Name))
			case ok:
				to.SetNumber(a.Name, n)
			}
		}
		for _, link := range from.Links() {
			to.AddLink(link)
		}
	}
}

// MeCabFeatures are a token's attributes, in the order of MeCab's JUMAN dictionary.
var MeCabFeatures = [...]string{"pos", "subpos", "ctype", "cform", "lemma", "reading"}

// AppendQuoted appends a field as CSV quotes it.
func AppendQuoted(dst []byte, field string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(field, `"`, `""`)...), '"')
}

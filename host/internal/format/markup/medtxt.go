package markup

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A medtxtTag is an inline tag of MedTxt, as its DTD has it.
type medtxtTag struct {
	name, label string
	// attribute holds an entity's state, which is one of values. If the DTD requires it, the last of them is the vaguest.
	attribute string
	values    []string
	required  bool
}

var (
	medtxtStates = []string{"scheduled", "executed", "negated", "other"}
	medtxtTags   = []medtxtTag{
		{"d", "disease", "certainty", []string{"positive", "suspicious", "negative", "general"}, false},
		{name: "a", label: "anatomy"},
		{name: "f", label: "feature"},
		{name: "c", label: "change"},
		{"timex3", "time", "type", []string{"date", "time", "duration", "set", "age", "med", "misc"}, true},
		{"t-test", "test", "state", medtxtStates, true},
		{"t-key", "test_item", "state", medtxtStates, false},
		{name: "t-val", label: "test_value"},
		{"m-key", "drug", "state", medtxtStates, true},
		{"m-val", "dose", "state", medtxtStates, false},
		{"r", "treatment", "state", medtxtStates, true},
		{"cc", "context", "state", medtxtStates, true},
		{name: "p", label: "pending"},
	}
)

// ParseCertainty takes the names that corpora and people use. None is positive.
func ParseCertainty(name string) (string, error) {
	switch table.Fold(name) {
	case "", "positive", "p", "+", "あり", "有", "陽性":
		return "positive", nil
	case "negative", "n", "なし", "無", "陰性":
		return "negative", nil
	case "suspected", "suspicious", "疑い":
		return "suspected", nil
	case "general", "一般":
		return "general", nil
	}
	return "", errors.New("the certainty must be positive, negative, suspected or general")
}

type medtxtReader struct {
	*stream.Source
	xml   *xml.Decoder
	limit io.LimitedReader
	count int
	empty bool // so far
	known bool // an element of MedTxt has been seen
	// preamble is the XML before the first article, and open the elements that it leaves open.
	preamble []byte
	open     []string
}

// ReadMedTxt reads MedTxt's XML.
func ReadMedTxt(s *stream.Source) (stream.Decoder, error) {
	text, err := s.Text()
	r := &medtxtReader{Source: s, limit: io.LimitedReader{R: text}, empty: true}
	r.xml = xml.NewDecoder(&r.limit)
	r.xml.CharsetReader = func(declared string, rest io.Reader) (io.Reader, error) {
		encoding, err := table.LookupEncoding(declared)
		if s.Transcoded || err != nil || strings.HasPrefix(strings.ToLower(declared), "utf") {
			return rest, nil //nolint:nilerr // bytes that are not UTF-8 are refused later, by line
		}
		rest, s.Transcoded = encoding.Decode(bufio.NewReader(rest))
		return rest, nil
	}
	return r.next, err
}

func (r *medtxtReader) line() int {
	line, _ := r.xml.InputPos()
	return line
}

func (r *medtxtReader) token() (xml.Token, error) {
	token, err := r.xml.Token()
	broken, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case r.limit.N == 0:
		return nil, r.ErrorAt(r.line(), stream.ErrTooLong)
	case err == nil || errors.Is(err, io.EOF):
		return token, err
	case !isSyntax:
		return nil, r.ReadError(err)
	case strings.Contains(broken.Msg, "UTF-8"):
		return nil, r.ErrorAt(broken.Line, stream.ErrEncoding)
	}
	// The library's message may quote the text.
	return nil, r.ErrorAt(broken.Line, errors.New("the XML is not well formed; close every tag, and write < as &lt; and & as &amp;"))
}

func (r *medtxtReader) next() (*sdk.Document, error) {
	for {
		r.limit.N = 8 * sdk.MaxDocumentBytes
		token, err := r.token()
		if errors.Is(err, io.EOF) && !r.known && !r.empty {
			return nil, fmt.Errorf("%s: this is not MedTxt XML, as it has no <articles>", r.Name)
		} else if err != nil {
			return nil, err
		}
		text, isText := token.(xml.CharData)
		r.empty = r.empty && isText && stream.Blank(string(text))
		e, _ := token.(xml.StartElement)
		if r.known = r.known || strings.HasPrefix(e.Name.Local, "article"); e.Name.Local == "article" {
			if to := r.In.Options.Preamble; to != nil && r.count == 0 && !r.In.Several && slices.Equal(r.open, []string{"root", "articles"}) {
				to.Store(new(string(r.preamble)))
			}
			return r.article(e)
		}
		if r.count == 0 && len(r.preamble) < sdk.MaxDocumentBytes {
			r.keep(token)
		}
	}
}

// keep adds a token to the preamble. MedTxt's validator demands that a tagged file has that of the bare one, to the space.
func (r *medtxtReader) keep(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		r.open, r.preamble = append(r.open, token.Name.Local), append(r.preamble, "<"+token.Name.Local...)
		for _, a := range token.Attr {
			r.preamble = append(r.preamble, XMLAttribute(a.Name.Local, a.Value)...)
		}
		r.preamble = append(r.preamble, '>')
	case xml.EndElement:
		r.open, r.preamble = r.open[:len(r.open)-1], append(r.preamble, "</"+token.Name.Local+">"...)
	case xml.CharData:
		if len(r.open) > 0 {
			r.preamble = AppendXML(r.preamble, string(token))
		}
	case xml.Directive:
		r.preamble = append(r.preamble, "<!"+string(token)+">\n"...)
	}
}

func (r *medtxtReader) article(article xml.StartElement) (*sdk.Document, error) {
	var d corpus.Draft
	r.count++
	d.ID = r.ID(r.count)
	for _, a := range article.Attr {
		if a.Name.Local == "id" {
			d.ID = a.Value
		} else if a.Value != "" {
			d.Meta = append(d.Meta, sdk.Field{Name: a.Name.Local, Value: a.Value})
		}
	}
	d.NewLayer(corpus.FindingSpec)
	d.NewLayer(corpus.EntitySpec)
	var open [][]opened // for each open tag
	for {
		token, err := r.token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.CharData:
			if err := r.Check(string(token), r.line()); err != nil {
				return nil, err
			}
			d.Add(string(token))
		case xml.StartElement:
			if len(open) == jsonl.MaxNames {
				return nil, r.ErrorAt(r.line(), fmt.Errorf("tags are nested over %d deep", jsonl.MaxNames))
			}
			open = append(open, r.openTag(&d, token))
		case xml.EndElement:
			if len(open) == 0 {
				done, err := d.Finish()
				if err != nil {
					return stream.Failed(d.ID, r.ErrorAt(r.line(), err)), nil
				}
				return done, nil
			}
			for _, span := range open[len(open)-1] {
				span.layer.Ranges()[span.index].End = d.Text.Len()
			}
			open = open[:len(open)-1]
		}
	}
}

// opened is a span whose end is not known yet.
type opened struct {
	layer *sdk.Layer
	index int
}

// openTag starts a tag's spans: an entity and, for a disease, a finding too.
func (r *medtxtReader) openTag(d *corpus.Draft, e xml.StartElement) []opened {
	value := func(name string) string {
		if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return e.Attr[i].Value
		}
		return ""
	}
	i := slices.IndexFunc(medtxtTags, func(t medtxtTag) bool { return strings.EqualFold(t.name, e.Name.Local) })
	if i < 0 {
		r.In.Note("tags left out because MedTxt has none of their name", 1, r.Place(r.line()))
		return nil
	}
	tag, at, entities, findings := medtxtTags[i], d.Text.Len(), d.Layer("entities"), d.Layer("findings")
	entities.Add(at, at).SetString("label", tag.label).SetString("tag", tag.name).SetString("type", value("type")).
		SetString("state", cmp.Or(strings.ToLower(value(tag.attribute)), value("state")))
	spans := []opened{{entities, entities.Len() - 1}}
	if tag.name != "d" {
		return spans
	}
	certainty, err := ParseCertainty(value("certainty"))
	if err != nil {
		d.Fail(r.ErrorAt(r.line(), err))
	}
	findings.Add(at, at).SetString("certainty", certainty)
	return append(spans, opened{findings, findings.Len() - 1})
}

// AppendXML escapes an element's text. What XML cannot hold becomes U+FFFD, which keeps the offsets.
func AppendXML(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '\r':
			dst = append(dst, "&#13;"...)
		case OutsideXML(r):
			dst = append(dst, "\uFFFD"...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// OutsideXML reports whether XML 1.0 has no way to hold r.
func OutsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// XMLAttribute returns a space, the name and the escaped value.
func XMLAttribute(name, value string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value)) // a Builder cannot fail
	return " " + name + `="` + escaped.String() + `"`
}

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
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// medtxtTags are MedTxt's inline tags other than d. They make the layer "entities".
var medtxtTags = []string{"a", "f", "c", "timex3", "t-test", "t-key", "t-val", "m-key", "m-val", "r", "cc", "p"}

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
			return r.article(e)
		}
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
	type opened struct {
		layer *sdk.Layer // nil for a tag that makes no span
		index int
	}
	var open []opened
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
			l := r.openTag(&d, token)
			open = append(open, opened{l, l.Len() - 1})
		case xml.EndElement:
			if len(open) == 0 {
				done, err := d.Finish()
				if err != nil {
					return stream.Failed(d.ID, r.ErrorAt(r.line(), err)), nil
				}
				return done, nil
			}
			if tag := open[len(open)-1]; tag.layer != nil {
				tag.layer.Ranges()[tag.index].End = d.Text.Len()
			}
			open = open[:len(open)-1]
		}
	}
}

// openTag starts a span, and returns its layer.
func (r *medtxtReader) openTag(d *corpus.Draft, e xml.StartElement) *sdk.Layer {
	value := func(name string) string {
		if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return e.Attr[i].Value
		}
		return ""
	}
	at := d.Text.Len()
	switch name := strings.ToLower(e.Name.Local); {
	case name == "d":
		certainty, err := ParseCertainty(value("certainty"))
		if err != nil {
			d.Fail(r.ErrorAt(r.line(), err))
		}
		d.Layer("findings").Add(at, at).SetString("certainty", certainty)
		return d.Layer("findings")
	case slices.Contains(medtxtTags, name):
		if d.Layer("entities") == nil {
			d.NewLayer(sdk.LayerSpec{Name: "entities"})
		}
		d.Layer("entities").Add(at, at).SetString("tag", name).SetString("type", value("type")).SetString("state", value("state"))
		return d.Layer("entities")
	}
	r.In.Note("tags left out because MedTxt has none of their name", 1, r.Place(r.line()))
	return nil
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

// WriteMedTxt writes MedTxt's XML.
func WriteMedTxt(out *stream.Output) (stream.Encoder, error) {
	out.Print(xml.Header, "<root>\n<metadata><name/><dataset/><language>ja</language><creator>kaiseki</creator><version>",
		string(AppendXML(nil, out.Version)), "</version><release-date/><origin/></metadata>\n<articles>\n")
	plain := func(text string) { out.Buffer = AppendXML(out.Buffer, text) }
	encode := func(d *sdk.Document) error {
		title := ""
		if i := slices.IndexFunc(d.Meta, func(f sdk.Field) bool { return f.Name == "title" }); i >= 0 {
			title = jsonl.FieldText(d.Meta[i].Value)
		}
		var spans []sdk.Span
		if !out.WarnIfFailed(d) {
			spans = slices.Collect(d.Layer("findings").All())
			for entity := range d.Layer("entities").All() {
				if slices.Contains(medtxtTags, entity.String("tag")) {
					spans = append(spans, entity)
				}
			}
		}
		if strings.ContainsFunc(d.Text, OutsideXML) {
			out.WarnAbout(d, "control characters became U+FFFD, as XML cannot hold them")
		}
		out.Print("<article", XMLAttribute("id", d.ID), XMLAttribute("title", title), ">")
		display.Inline(out, d, spans, plain, func(span sdk.Span) {
			name := "d"
			if slices.Contains(medtxtTags, span.String("tag")) {
				name = span.String("tag")
			}
			out.Print("<", name)
			for _, attribute := range []string{"certainty", "type", "state"} {
				if value := span.String(attribute); value != "" {
					out.Print(XMLAttribute(attribute, cmp.Or(map[string]string{"suspected": "suspicious"}[value], value)))
				}
			}
			out.Print(">")
			plain(span.Text())
			out.Print("</", name, ">")
		})
		out.Print("</article>\n")
		return nil
	}
	return stream.Encoder{Encode: encode, Finish: func() error {
		out.Print("</articles>\n</root>\n")
		return nil
	}}, nil
}

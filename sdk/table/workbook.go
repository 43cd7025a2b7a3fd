package table

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A workbook streams the sheets of an xlsx file. Excelize will not do: it either unpacks
// large sheets to temporary files, which a kill leaves behind, or holds them whole in memory.
type workbook struct {
	parts    map[string]*zip.File // by lower-case name
	sheets   []sheet              // the visible ones first
	strings  sharedStrings
	formats  []numberFormat // by style
	date1904 bool
	// allowance is how many more bytes of cells may be handed out. One shared string can fill a million cells.
	allowance    int64
	uncalculated int

	current int
	rows    *xmlStream // nil before the sheet's first row
	line    int
	width   int             // of the last row, which the next is likely to have too
	merges  map[int][]merge // by column; nil until asked for
}

type sheet struct {
	name, part   string
	hidden, read bool
}

var (
	errDamaged = errors.New("the workbook is damaged or cut short; open it in Excel and save it again")
	errBomb    = errors.New("the workbook unpacks to far more than its size, which is over the limit; save it as CSV")
)

// NewWorkbookReader reads the xlsx file of that size from data, holding only its shared strings in memory.
func NewWorkbookReader(data io.ReaderAt, size int64, name string) (*Reader, error) {
	w := &workbook{parts: map[string]*zip.File{}, allowance: 256<<20 + 1000*size}
	if err := w.load(data, size); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Reader{name: name, workbook: w}, nil
}

func (w *workbook) load(data io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(data, size)
	if err != nil {
		return errDamaged
	}
	for _, f := range archive.File {
		w.parts[strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/"))] = f
	}
	main := "xl/workbook.xml"
	if targets, err := w.relationships(""); err == nil {
		main = cmp.Or(targets["type officeDocument"], main)
	}
	switch {
	case w.parts["word/document.xml"] != nil:
		return errors.New("this is a Word (docx) file, not a workbook; save its text as .txt")
	case w.parts[main] == nil || path.Ext(main) == ".bin" || strings.HasPrefix(main, "ppt/"):
		return errors.New("this is a zip archive (ods, xlsb or the like), not an xlsx workbook; save it as xlsx or CSV")
	}
	targets, err := w.relationships(main)
	if err != nil {
		return err
	}
	var hidden []sheet
	err = w.eachElement(main, func(e xml.StartElement, _ *xmlStream) error {
		switch e.Name.Local {
		case "workbookPr":
			w.date1904 = w.date1904 || attribute(e, "date1904") == "1" || attribute(e, "date1904") == "true"
		case "sheet":
			s := sheet{name: unescape(attribute(e, "name")), part: targets[attribute(e, "id")]}
			if s.hidden = cmp.Or(attribute(e, "state"), "visible") != "visible"; !s.hidden {
				w.sheets = append(w.sheets, s)
			} else if w.parts[s.part] != nil { // a module of macros is listed as a hidden sheet with no part
				hidden = append(hidden, s)
			}
		}
		return nil
	})
	if err != nil || len(w.sheets) == 0 {
		return cmp.Or(err, errDamaged)
	}
	w.sheets = slices.Concat(w.sheets, hidden)
	if part := targets["type styles"]; w.parts[part] != nil {
		if err := w.loadFormats(part); err != nil {
			return err
		}
	}
	if w.strings.part = targets["type sharedStrings"]; w.parts[w.strings.part] != nil {
		return w.eachElement(w.strings.part, w.strings.add)
	}
	return nil
}

// relationships returns the parts that a part, or with "" the whole file, refers to: by id, and by "type " and the last word of the type.
func (w *workbook) relationships(part string) (map[string]string, error) {
	dir, name := path.Split(part)
	targets := map[string]string{}
	return targets, w.eachElement(dir+"_rels/"+name+".rels", func(e xml.StartElement, _ *xmlStream) error {
		target := attribute(e, "Target")
		if !path.IsAbs(target) {
			target = "/" + dir + target
		}
		target = strings.ToLower(path.Clean(target)[1:])
		if plain, err := url.PathUnescape(target); err == nil && w.parts[target] == nil {
			target = plain
		}
		targets[attribute(e, "Id")], targets["type "+path.Base(attribute(e, "Type"))] = target, target
		return nil
	})
}

// open refuses a part of over floor bytes that is packed over ratio times. Package zip holds it to the size it declares.
func (w *workbook) open(part string, floor, ratio uint64) (*xmlStream, error) {
	f := w.parts[part]
	if f == nil {
		return nil, errDamaged
	}
	if f.UncompressedSize64 > floor && f.UncompressedSize64/ratio > f.CompressedSize64 {
		return nil, errBomb
	}
	r, err := f.Open()
	if err != nil {
		return nil, errDamaged
	}
	return newXMLStream(r), nil
}

// eachElement visits the elements of a part whose content stays in memory.
func (w *workbook) eachElement(part string, visit func(xml.StartElement, *xmlStream) error) error {
	floor := uint64(32 << 20)
	if part == w.strings.part {
		floor = 128 << 20 // a day of notes made from one template packs hundreds of times
	}
	stream, err := w.open(part, floor, 100)
	for err == nil {
		var token xml.Token
		token, err = stream.token()
		if e, ok := token.(xml.StartElement); ok {
			err = visit(e, stream)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// sharedStrings lie end to end, to cost the collector nothing.
type sharedStrings struct {
	part string
	text []byte
	ends []uint32
}

func (s *sharedStrings) add(e xml.StartElement, stream *xmlStream) error {
	if e.Name.Local != "si" {
		return nil
	}
	content, err := stream.content()
	s.text = append(s.text, content.inline...)
	if s.ends = append(s.ends, uint32(len(s.text))); len(s.text)+4*len(s.ends) > 1<<30 {
		return errors.New("the workbook's text is over the limit of 1 GiB; save it as CSV")
	}
	return err
}

func (s *sharedStrings) at(i int) (string, error) {
	if i < 0 || i >= len(s.ends) {
		return "", errDamaged
	}
	var start uint32
	if i > 0 {
		start = s.ends[i-1]
	}
	return string(s.text[start:s.ends[i]]), nil
}

// An xmlStream yields tokens, and refuses one that is too large, or too deep, to hold.
type xmlStream struct {
	decoder *xml.Decoder
	limit   io.LimitedReader
	depth   int
	scratch content
}

var errLongCell = fmt.Errorf("a cell is over the limit of %d MiB for a document", sdk.MaxDocumentBytes>>20)

const maxCellBytes = 2 * sdk.MaxDocumentBytes

func newXMLStream(r io.Reader) *xmlStream {
	s := &xmlStream{limit: io.LimitedReader{R: r}}
	s.decoder = xml.NewDecoder(&s.limit)
	return s
}

func (s *xmlStream) token() (xml.Token, error) {
	s.limit.N = maxCellBytes
	token, err := s.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	switch {
	case s.limit.N == 0:
		return nil, errLongCell
	case errors.Is(err, io.EOF) && s.depth == 0:
		return nil, io.EOF
	case err != nil || s.depth < 0:
		return nil, errDamaged // the library's message may quote a cell
	}
	return token, nil
}

// A content is what a cell or a shared string holds.
type content struct {
	// value is the text of its <v>, and inline that of its <t>, less the furigana that Excel keeps.
	value, inline                   []byte
	hasValue, hasInline, hasFormula bool
}

// content reads to the end of a cell or shared string. What it returns lasts until the next call.
func (s *xmlStream) content() (*content, error) {
	c := &s.scratch
	*c = content{value: c.value[:0], inline: c.inline[:0]}
	var into *[]byte
	inFurigana := false
	for depth := s.depth; s.depth >= depth; {
		token, err := s.token()
		if err != nil {
			return c, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch into = nil; token.Name.Local {
			case "v":
				into, c.hasValue = &c.value, true
			case "t":
				into, c.hasInline = &c.inline, true
			case "f":
				c.hasFormula = true
			case "rPh":
				inFurigana = true
			}
		case xml.EndElement:
			into, inFurigana = nil, inFurigana && token.Name.Local != "rPh"
		case xml.CharData:
			if into != nil && !inFurigana {
				*into = append(*into, token...)
			}
		}
		if len(c.value)+len(c.inline) > maxCellBytes {
			return c, errLongCell
		}
	}
	return c, nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

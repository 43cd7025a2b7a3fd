package table

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// A workbook streams the sheets of an xlsx file. Excelize will not do: it either unpacks
// large sheets to temporary files, which a kill leaves behind, or holds them whole in memory.
type workbook struct {
	parts    map[string]*zip.File // by lower-case name
	sheets   []sheet
	strings  sharedStrings
	formats  []numberFormat // by style
	date1904 bool
	// allowance is how many more bytes of cells may be handed out. One shared string can fill a million cells.
	allowance int64

	current int
	rows    *xmlStream // nil before the sheet's first row
	line    int
	merges  map[int][]merge // by column; nil until asked for
}

type sheet struct{ name, part string }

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
	switch {
	case w.parts["word/document.xml"] != nil:
		return errors.New("this is a Word (docx) file, not a workbook; save its text as .txt")
	case w.parts["xl/workbook.xml"] == nil:
		return errors.New("this is a zip archive (ods, xlsb or the like), not an xlsx workbook; save it as xlsx or CSV")
	}
	targets := map[string]string{} // by id, and by the last word of the type
	err = w.eachElement("xl/_rels/workbook.xml.rels", func(e xml.StartElement, _ *xmlStream) error {
		target := attribute(e, "Target")
		if !path.IsAbs(target) {
			target = "/xl/" + target
		}
		target = strings.ToLower(path.Clean(target)[1:])
		targets[attribute(e, "Id")], targets["type "+path.Base(attribute(e, "Type"))] = target, target
		return nil
	})
	if err != nil {
		return err
	}
	err = w.eachElement("xl/workbook.xml", func(e xml.StartElement, _ *xmlStream) error {
		switch e.Name.Local {
		case "workbookPr":
			w.date1904 = w.date1904 || attribute(e, "date1904") == "1" || attribute(e, "date1904") == "true"
		case "sheet":
			if cmp.Or(attribute(e, "state"), "visible") == "visible" {
				w.sheets = append(w.sheets, sheet{attribute(e, "name"), targets[attribute(e, "id")]})
			}
		}
		return nil
	})
	if err != nil || len(w.sheets) == 0 {
		return cmp.Or(err, errDamaged)
	}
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

func (s *sharedStrings) add(e xml.StartElement, stream *xmlStream) (err error) {
	if e.Name.Local != "si" {
		return nil
	}
	s.text, err = stream.appendText(s.text)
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
}

var errLongCell = errors.New("a cell is over the limit of 8 MiB for a document")

const maxCellBytes = 16 << 20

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

// appendText reads to the end of a cell or shared string, and appends its value, less the furigana that Excel keeps.
func (s *xmlStream) appendText(dst []byte) ([]byte, error) {
	start, inValue, inFurigana := len(dst), false, false
	for depth := s.depth; s.depth >= depth; {
		token, err := s.token()
		if err != nil {
			return dst, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inValue = token.Name.Local == "t" || token.Name.Local == "v"
			inFurigana = inFurigana || token.Name.Local == "rPh"
		case xml.EndElement:
			inValue, inFurigana = false, inFurigana && token.Name.Local != "rPh"
		case xml.CharData:
			if inValue && !inFurigana {
				dst = append(dst, token...)
			}
		}
		if len(dst)-start > maxCellBytes {
			return dst, errLongCell
		}
	}
	return dst, nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

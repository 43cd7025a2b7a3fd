package icd

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

var (
	surfaceHeadings = []string{"出現形", "surface", "表記", "表層形", "用語", "term"}
	codeHeadings    = []string{"ICDコード", "ICD10コード", "ICD code", "ICD10 code", "ICD10", "ICD", "code", "コード"}
	nameHeadings    = []string{"標準病名", "standard name", "標準名", "name", "病名", "傷病名", "傷病名称", "名称"}
	// noCode holds the ways to say that a name has no code. N/A is cut at its slash.
	noCode = strings.Fields("-1 -1.0 - ― ー ? なし 無し コードなし コード無し 不明 nan na n a #n none null")

	codePattern = regexp.MustCompile(`^[A-Z][0-9]{2}[0-9A-Za-z.\-]{0,5}[*†]?$`)
)

// A layout says which cells of a row hold what. A column that the table lacks is -1.
type layout struct {
	surface, code, name int
	// receipt marks the receipt disease master, which has a short name and a second code too.
	receipt bool
}

// The columns of the receipt disease master, from 0.
const (
	receiptKind, receiptID, receiptName, receiptShortName = 1, 2, 5, 7
	receiptCode, receiptSecondCode                        = 15, 16
)

const (
	// headerReach is how many rows of titles may stand above the header or the first entry.
	headerReach = 20
	// rowsPerOdd is how many rows a table must have for each fault that is passed over.
	rowsPerOdd = 100
)

// Read reads a dictionary from a table whose text, if it has no byte order mark, is in that encoding. It
// tells warn of the few cells that hold something other than a code, as MANBYO's do; many are an error.
func Read(path, encoding string, warn func(string)) (*Dictionary, error) {
	rows, err := table.Open(path, table.Options{Encoding: encoding, Heading: func(cell string) bool {
		return table.Row{Cells: []string{cell}}.Column(codeHeadings...) == 0
	}})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for i := range max(1, len(rows.Sheets())) {
		if i > 0 {
			rows.UseSheet(i)
		}
		var s sheet
		if err := s.read(rows); err != nil {
			return nil, err
		}
		if s.odd > 0 {
			odd := fmt.Sprintf("%s: column %d holds no ICD-10 code, here and in %d more rows", rows.Place(s.firstOdd), s.code+1, s.odd-1)
			if s.odd*rowsPerOdd > len(s.entries) {
				return nil, fmt.Errorf("%s; write one such as R509 or R50.9, or leave the cell empty", odd)
			}
			warn(odd + "; those names get no code")
		}
		if n := rows.Undecoded(); n > 0 {
			if n*rowsPerOdd > len(s.entries) {
				return nil, fmt.Errorf("%s: %d characters are not in the encoding %s; name the right one", path, n, encoding)
			}
			warn(fmt.Sprintf("%s: %d characters are not in the encoding %s; names that hold one cannot match", path, n, encoding))
		}
		if slices.ContainsFunc(s.entries, func(e Entry) bool { return e.Code != "" }) {
			return New(s.entries)
		}
	}
	return nil, fmt.Errorf("%s: found no name with an ICD-10 code; give MANBYO, the receipt disease master, "+
		"or a table whose columns are surface, code and name, such as 発熱,R509,発熱", path)
}

// A sheet is the entries of one table.
type sheet struct {
	*layout
	entries []Entry
	// odd counts the rows whose code is neither a code nor a way to say that there is none. The first is at line firstOdd.
	odd, firstOdd int
}

func (s *sheet) read(rows *table.Reader) error {
	// Rows are held back until one shows the layout: in a table with no header, the first may have no code.
	var held []table.Row
	for {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if held = append(held, row); s.layout == nil {
			if s.layout = headerLayout(row); s.layout != nil {
				held = nil
			} else if s.layout = entryLayout(row); s.layout != nil {
				held = append(slices.DeleteFunc(held[:len(held)-1], func(r table.Row) bool { return !isCodeCell(r.Cell(s.code)) }), row)
			} else if len(held) > headerReach && !slices.ContainsFunc(row.Cells, isCodeCell) {
				return nil
			} else {
				continue
			}
		}
		for _, row := range held {
			if err := s.add(row); err != nil {
				return fmt.Errorf("%s: %w", rows.Place(row.Line), err)
			}
		}
		held = held[:0]
	}
}

func headerLayout(row table.Row) *layout {
	l := &layout{surface: row.Column(surfaceHeadings...), code: row.Column(codeHeadings...), name: row.Column(nameHeadings...)}
	if l.surface < 0 {
		l.surface = l.name
	}
	if l.surface < 0 || l.code < 0 {
		return nil
	}
	return l
}

// entryLayout returns the layout of a table with no header that has this row, or nil.
func entryLayout(row table.Row) *layout {
	if len(row.Cells) > receiptCode && strings.EqualFold(strings.TrimSpace(row.Cell(receiptKind)), "B") {
		return &layout{receiptName, receiptCode, receiptName, true}
	}
	first := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	if code, _ := parseCodes(row.Cell(first + 1)); code != "" {
		return &layout{surface: first, code: first + 1, name: first + 2}
	}
	return nil
}

// isCodeCell reports whether a cell holds codes, or says that there is none.
func isCodeCell(cell string) bool {
	_, ok := parseCodes(cell)
	return ok && strings.TrimSpace(cell) != ""
}

func (s *sheet) add(row table.Row) error {
	surface, name, cell := strings.TrimSpace(row.Cell(s.surface)), strings.TrimSpace(row.Cell(s.name)), row.Cell(s.code)
	if s.receipt {
		// This row stands for every name that has no code of the master's own.
		if strings.TrimLeft(strings.TrimSpace(row.Cell(receiptID)), "0") == "999" {
			return nil
		}
		cell += " " + row.Cell(receiptSecondCode)
	}
	code, ok := parseCodes(cell)
	switch {
	case !ok && headerLayout(row) != nil:
		return nil
	case !ok:
		if s.odd++; s.odd == 1 {
			s.firstOdd = row.Line
		}
	case surface == "" && code != "" && name == "":
		return fmt.Errorf("column %d holds no name for the code; write one, or delete the row", s.surface+1)
	case surface == "":
		surface = name
	}
	if name == "" || name == "-1" {
		name = surface
	}
	s.entries = append(s.entries, Entry{surface, code, name})
	if short := strings.TrimSpace(row.Cell(receiptShortName)); s.receipt && short != surface {
		s.entries = append(s.entries, Entry{short, code, name})
	}
	return nil
}

// parseCodes returns a cell's codes, joined by commas and with a capital first letter. A
// cell that says in any common way that there is no code gives "".
func parseCodes(cell string) (joined string, ok bool) {
	var codes []string
	for _, code := range strings.FieldsFunc(text.Normalize(cell), func(r rune) bool { return strings.ContainsRune(" \n,;/|、・+", r) }) {
		if 'a' <= code[0] && code[0] <= 'z' {
			code = strings.ToUpper(code[:1]) + code[1:]
		}
		switch {
		case codePattern.MatchString(code):
			codes = append(codes, code)
		case !slices.Contains(noCode, strings.ToLower(code)):
			return "", false
		}
	}
	return strings.Join(codes, ","), true
}

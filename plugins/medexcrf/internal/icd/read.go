package icd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// CodeHeadings are the headings of a column of ICD-10 codes.
var CodeHeadings = []string{"ICDコード", "ICD10コード", "ICD code", "ICD10 code", "ICD10", "ICD", "code", "コード"}

var (
	// A column of names is one of surfaces, of standard names, or of either: the standard ones unless another column has those.
	surfaceHeadings = []string{
		"出現形", "surface", "表記", "表層形", "用語", "term", "略語", "略称", "略名", "別名", "別称", "同義語", "類義語", "通称", "俗称", "表現", "単語", "語句",
		"abbreviation", "synonym", "alias", "wording",
	}
	standardHeadings = []string{"標準病名", "standard name", "標準名", "標準名称", "標準傷病名", "正式名称", "正式病名", "正式名", "preferred term"}
	eitherHeadings   = []string{"name", "病名", "傷病名", "傷病名称", "名称", "疾患名", "診断名", "症状名", "症状", "所見", "disease", "diagnosis"}
	// noCode holds the ways to say that a name has no code. N/A is cut at its slash.
	noCode = strings.Fields("-1 -1.0 - ― ー ? なし 無し コードなし コード無し 不明 nan na n a #n none null")

	codePattern = regexp.MustCompile(`^[A-Z][0-9]{2}[0-9A-Za-z.\-]{0,5}[*†]?$`)
)

// A layout says which cells of a row hold what. A column that the table lacks is -1.
type layout struct {
	surfaces   []int
	code, name int
	// receipt marks the receipt disease master, which has a second code too.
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
// reads every sheet of a workbook. It tells warn of a sheet that gives nothing, and of the few cells that
// hold something other than a code, as MANBYO's do; many are an error.
func Read(path, encoding string, warn func(string)) (*Dictionary, error) {
	rows, err := table.Open(path, table.Options{Encoding: encoding, Heading: func(cell string) bool {
		return table.Row{Cells: []string{cell}}.Column(CodeHeadings...) == 0
	}})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []Entry
	var unread []string
	for name := range rows.EachSheet() {
		var s sheet
		if err := s.read(rows); err != nil {
			return nil, err
		}
		if s.odd > 0 {
			odd := fmt.Sprintf("%s: column %d holds no ICD-10 code, here and in %d more rows", rows.Place(s.firstOdd), s.code+1, s.odd-1)
			if s.odd*rowsPerOdd > len(entries)+len(s.entries) {
				return nil, fmt.Errorf("%s; write one such as R509 or R50.9, or leave the cell empty", odd)
			}
			warn(odd + "; those names get no code")
		}
		if entries = append(entries, s.entries...); len(s.entries) == 0 && s.rows > 0 && name != "" {
			unread = append(unread, fmt.Sprintf("%s: sheet %q has no names with ICD-10 codes, and is not read", path, name))
		}
	}
	if n := rows.Undecoded(); n > 0 {
		if n*rowsPerOdd > len(entries) {
			return nil, fmt.Errorf("%s: %d characters are not in the encoding %s; name the right one", path, n, encoding)
		}
		warn(fmt.Sprintf("%s: %d characters are not in the encoding %s; names that hold one cannot match", path, n, encoding))
	}
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Code != "" }) {
		return nil, fmt.Errorf("%s: found no name with an ICD-10 code; give MANBYO, the receipt disease master, "+
			"or a table whose columns are surface, code and name, such as 発熱,R509,発熱", path)
	}
	for _, message := range append(unread, rows.Unread()...) {
		warn(message)
	}
	return New(entries)
}

// A sheet is the entries of one table.
type sheet struct {
	*layout
	entries []Entry
	rows    int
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
		s.rows++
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

// headerLayout returns the layout of a table that has this header, or nil.
func headerLayout(row table.Row) *layout {
	l := &layout{code: row.Column(CodeHeadings...), name: cmp.Or(row.Column(standardHeadings...)+1, row.Column(eitherHeadings...)+1) - 1}
	if l.code < 0 {
		return nil
	}
	for i, cell := range row.Cells {
		if one := (table.Row{Cells: []string{cell}}); i != l.name && (one.Column(surfaceHeadings...) == 0 || one.Column(eitherHeadings...) == 0) {
			l.surfaces = append(l.surfaces, i)
		}
	}
	switch {
	case l.surfaces != nil:
	case l.code > 0 && l.name == l.code+1:
		// The columns are in the usual order, whatever the first is called.
		l.surfaces = []int{l.code - 1}
	case l.name >= 0:
		l.surfaces = []int{l.name}
	default:
		return nil
	}
	return l
}

// entryLayout returns the layout of a table with no header that has this row, or nil.
func entryLayout(row table.Row) *layout {
	if len(row.Cells) > receiptCode && strings.EqualFold(strings.TrimSpace(row.Cell(receiptKind)), "B") {
		return &layout{[]int{receiptName, receiptShortName}, receiptCode, receiptName, true}
	}
	first := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
	if code, _ := ParseCodes(row.Cell(first + 1)); code != "" {
		return &layout{surfaces: []int{first}, code: first + 1, name: first + 2}
	}
	return nil
}

// isCodeCell reports whether a cell holds codes, or says that there is none.
func isCodeCell(cell string) bool {
	_, ok := ParseCodes(cell)
	return ok && strings.TrimSpace(cell) != ""
}

func (s *sheet) add(row table.Row) error {
	cell := row.Cell(s.code)
	if s.receipt {
		// This row stands for every name that has no code of the master's own.
		if strings.TrimLeft(strings.TrimSpace(row.Cell(receiptID)), "0") == "999" {
			return nil
		}
		cell += " " + row.Cell(receiptSecondCode)
	}
	code, ok := ParseCodes(cell)
	switch {
	case !ok && headerLayout(row) != nil:
		return nil
	case !ok:
		if s.odd++; s.odd == 1 {
			s.firstOdd = row.Line
		}
	}
	var surfaces []string
	for _, column := range s.surfaces {
		// A column of row numbers may stand where the surfaces usually do.
		if surface := strings.TrimSpace(row.Cell(column)); strings.ContainsFunc(surface, unicode.IsLetter) && !slices.Contains(surfaces, surface) {
			surfaces = append(surfaces, surface)
		}
	}
	name := withoutMarks(row.Cell(s.name))
	switch {
	case surfaces != nil:
	case name != "":
		surfaces = []string{name}
	case code != "" && strings.TrimSpace(row.Cell(s.surfaces[0])) == "":
		return fmt.Errorf("column %d holds no name for the code; write one, or delete the row", s.surfaces[0]+1)
	}
	for _, surface := range surfaces {
		s.entries = append(s.entries, Entry{surface, code, cmp.Or(name, surfaces[0])})
	}
	return nil
}

// withoutMarks returns a cell of standard names without those that only say that there is none, as in 疼痛，−１.
func withoutMarks(cell string) string {
	cell = strings.TrimSpace(cell)
	isSeparator := func(r rune) bool { return strings.ContainsRune(",，;；、", r) }
	isMark := func(name string) bool {
		name = strings.ToLower(strings.TrimSpace(text.Normalize(name)))
		return slices.Contains(noCode, name) || name == "n/a" || name == "#n/a"
	}
	if names := strings.FieldsFunc(cell, isSeparator); slices.ContainsFunc(names, isMark) {
		separator, _ := utf8.DecodeRuneInString(cell[max(0, strings.IndexFunc(cell, isSeparator)):])
		return strings.TrimSpace(strings.Join(slices.DeleteFunc(names, isMark), string(separator)))
	}
	return cell
}

// ParseCodes returns a cell's codes, joined by commas and with a capital first letter. A
// cell that says in any common way that there is no code gives "".
func ParseCodes(cell string) (joined string, ok bool) {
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

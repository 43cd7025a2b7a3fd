// Package wordlist reads tables of words and labels, and keeps them in two forms: as [Terms], which
// are marked wherever they occur, and as a [List], whose labels are only evidence to a model.
package wordlist

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// DefaultLabel is that of the words of a table with no column of labels.
const DefaultLabel = "term"

var (
	wordHeadings  = strings.Fields("word words term terms phrase surface text name 語 単語 語句 用語 表記 表層形 出現形 見出し語 名称 名前 キーワード")
	labelHeadings = strings.Fields("label labels type class category kind tag ラベル 種類 種別 分類 区分 カテゴリ カテゴリー タグ")
)

// titleRows is how many rows may stand above a header.
const titleRows = 20

// An Entry is a row of a table. Its word is in the form of [text.Normalize].
type Entry struct {
	Word, Label string
	// Line is the row's number, for [table.Reader.Place].
	Line int
}

// read calls add with each entry of every sheet, and returns what it had to leave unread.
func read(path, encoding string, add func(e Entry, place func(line int) string)) (unread []string, err error) {
	rows, err := table.Open(path, table.Options{Encoding: encoding})
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for range rows.EachSheet() {
		if err := readSheet(rows, add); err != nil {
			return nil, err
		}
	}
	return rows.Unread(), nil
}

func readSheet(rows *table.Reader, add func(Entry, func(int) string)) error {
	var top []table.Row
	row, err := rows.Next()
	for ; err == nil && len(top) < titleRows; row, err = rows.Next() {
		row.Cells = slices.Clone(row.Cells)
		top = append(top, row)
	}
	s := newSheet(top)
	take := func(row table.Row) error {
		entry, err := s.entry(rows, row)
		if err != nil {
			return fmt.Errorf("%s: %w", rows.Place(row.Line), err)
		}
		if entry.Word != "" {
			add(entry, rows.Place)
		}
		return nil
	}
	for _, row := range top {
		if err := take(row); err != nil {
			return err
		}
	}
	for ; err == nil; row, err = rows.Next() {
		if err := take(row); err != nil {
			return err
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A sheet says where a table has its words and their labels.
type sheet struct {
	header      table.Row // with a Line of 0 if there is none
	word, label int       // label is -1 if there is none
	above       string    // the last row's label
}

// newSheet finds the header among a sheet's first rows. Without one, the first two columns are the words and their labels.
func newSheet(top []table.Row) *sheet {
	filled := func(row table.Row) (columns []int) {
		for i, cell := range row.Cells {
			if strings.TrimSpace(cell) != "" {
				columns = append(columns, i)
			}
		}
		return columns
	}
	var used []int
	for _, row := range top {
		used = append(used, filled(row)...)
	}
	used = slices.Compact(slices.Sorted(slices.Values(used)))
	s := &sheet{word: -1, label: -1}
	// A header is the first row that names both columns, or else the first full row if it names one.
	at := slices.IndexFunc(top, func(r table.Row) bool { return r.Column(wordHeadings...) >= 0 && r.Column(labelHeadings...) >= 0 })
	if at < 0 {
		at = slices.IndexFunc(top, func(r table.Row) bool { return len(filled(r)) >= min(2, len(used)) })
	}
	if at >= 0 {
		if s.word, s.label = top[at].Column(wordHeadings...), top[at].Column(labelHeadings...); s.word >= 0 || s.label >= 0 && len(used) > 1 {
			s.header = top[at]
		} else {
			s.label = -1
		}
	}
	for _, column := range used {
		if column == s.word || column == s.label {
			continue
		}
		if s.word < 0 {
			s.word = column
		} else if s.label < 0 {
			s.label = column
		}
	}
	return s
}

// entry returns a row's entry. A title or a header has no word.
func (s *sheet) entry(rows *table.Reader, row table.Row) (Entry, error) {
	if row.Line <= s.header.Line || s.header.Line > 0 && slices.Equal(row.Cells, s.header.Cells) {
		return Entry{}, nil
	}
	e := Entry{strings.TrimSpace(text.Normalize(row.Cell(s.word))), DefaultLabel, row.Line}
	if s.label >= 0 {
		if e.Label = strings.TrimSpace(row.Cell(s.label)); e.Label == "" && rows.MergedWithAbove(row.Line, s.label) {
			e.Label = s.above
		}
	}
	switch s.above = e.Label; {
	case rows.Undecoded() > 0 && strings.ContainsRune(e.Word+e.Label, utf8.RuneError):
		return e, errors.New("a character is not in the named encoding")
	case row.Kind(s.word) == table.Error || s.label >= 0 && row.Kind(s.label) == table.Error:
		return e, errors.New("a formula has an error or no stored value")
	case e.Word == "":
		return e, errors.New("the row has no word")
	case e.Label == "":
		return e, errors.New("the word has no label; give each word one, or head the columns word and label if this is a title")
	}
	return e, nil
}

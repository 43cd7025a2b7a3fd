package userdict

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A TagSet is what a dictionary needs to know of the model that it will serve.
type TagSet struct {
	Standard string
	// Attributes names the model's tags.
	Attributes []string
	// Has reports whether any of the model's tags has this value.
	Has func(attribute, value string) bool
}

const wordColumn = "word"

// usualOrder is that of the columns of a table with no header, and of JUMAN's features.
var usualOrder = []string{wordColumn, "pos", "subpos", "ctype", "cform", "lemma", "reading"}

var headings = map[string][]string{
	wordColumn: {"words", "surface", "term", "terms", "text", "単語", "表記", "表層形", "見出し語", "見出し", "用語", "語", "語句", "出現形"},
	"pos":      {"part of speech", "品詞"},
	"subpos":   {"品詞細分類", "品詞細分類1", "細分類"},
	"ctype":    {"活用型"},
	"cform":    {"活用形"},
	"lemma":    {"base form", "原形", "基本形"},
	"reading":  {"yomi", "読み", "よみ", "ヨミ", "読み仮名", "よみがな", "ふりがな", "フリガナ"},
}

// column returns the attribute that a heading names, or "".
func (set TagSet) column(heading string) string {
	folded := table.Fold(heading)
	for _, name := range slices.Concat(set.Attributes, usualOrder) {
		if folded == table.Fold(name) || slices.ContainsFunc(headings[name], func(h string) bool { return folded == table.Fold(h) }) {
			return name
		}
	}
	return ""
}

// Read reads a list of words, a table with tags, or a MeCab user CSV.
func Read(path, encoding string, set TagSet) (*Dictionary, error) {
	if _, err := table.LookupEncoding(encoding); err != nil {
		return nil, fmt.Errorf("user_dictionary_encoding: %w", err)
	}
	file, err := table.Open(path, table.Options{Encoding: encoding})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := readRows(file)
	if err != nil {
		return nil, err
	}
	var columns []string
	if at := set.findHeader(rows); at >= 0 {
		if columns, err = set.readHeader(rows[at]); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(rows[at].Line), err)
		}
		rows = rows[at+1:]
	}
	listed := make([]listing, len(rows))
	for i, row := range rows {
		if listed[i], err = set.readRow(row.Cells, columns); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(row.Line), err)
		}
	}
	slices.SortStableFunc(listed, func(a, b listing) int { return cmp.Compare(a.cost, b.cost) })
	words, entries := make([]string, len(listed)), make([]Entry, len(listed))
	for i, l := range listed {
		words[i], entries[i] = l.word, l.entry
	}
	return newDictionary(words, entries)
}

// readRows returns the rows that are not comments, with their cells trimmed and no empty ones at the end.
func readRows(file *table.Reader) (rows []table.Row, err error) {
	const advice = "; set user_dictionary_encoding to the file's encoding, such as cp932 or euc-jp"
	for {
		row, err := file.Next()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case errors.Is(err, table.ErrEncoding):
			return nil, fmt.Errorf("%w%s", err, advice)
		case err != nil:
			return nil, err
		case file.Undecoded() > 0 && strings.ContainsRune(strings.Join(row.Cells, ""), utf8.RuneError):
			return nil, fmt.Errorf("%s: a character is not in the named encoding%s", file.Place(row.Line), advice)
		}
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = strings.TrimSpace(cell)
		}
		for cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if !strings.HasPrefix(cells[0], "# ") {
			rows = append(rows, table.Row{Line: row.Line, Cells: cells})
		}
	}
}

// findHeader returns the row that names the columns, or -1. Only titles may stand above it.
func (set TagSet) findHeader(rows []table.Row) int {
	const mostTitles = 10
	for i, row := range rows[:min(len(rows), mostTitles)] {
		if isMeCab(row.Cells) || set.Has("pos", row.Cell(1)) {
			break
		}
		named := slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return set.column(cell) == "" })
		hasWord := slices.ContainsFunc(named, func(cell string) bool { return set.column(cell) == wordColumn })
		if len(named) > 1 || hasWord && (i == 0 || len(row.Cells) > 1) {
			return i
		}
	}
	return -1
}

func (set TagSet) readHeader(row table.Row) ([]string, error) {
	columns := make([]string, len(row.Cells))
	for i, heading := range row.Cells {
		name := set.column(heading)
		if name != "" && slices.Contains(columns, name) {
			return nil, fmt.Errorf("two columns hold the %s; rename or remove one", name)
		}
		columns[i] = name
	}
	// Other columns are the user's notes, unless they look like a slip.
	for i, heading := range row.Cells {
		for _, name := range usualOrder {
			if columns[i] == "" && !slices.Contains(columns, name) && len(name) > 5 && levenshtein.ComputeDistance(table.Fold(heading), name) <= 2 {
				return nil, fmt.Errorf("column %d has no known name; did you mean %q?", i+1, name)
			}
		}
	}
	if !slices.Contains(columns, wordColumn) {
		return nil, errors.New(`no column of the header holds the words; name it "word"`)
	}
	return columns, nil
}

// A listing is a row of the file.
type listing struct {
	word  string
	entry Entry
	cost  int
}

var errNoHeader = errors.New(`the row has several cells, but is not a MeCab row, and no header names them; ` +
	`start the file with a row such as "word,pos,subpos,reading", or put a word that holds a comma in double quotes`)

func (set TagSet) readRow(cells, columns []string) (l listing, err error) {
	switch {
	case columns != nil && len(cells) > len(columns):
		return l, fmt.Errorf("the row has %d cells and the header %d; put a cell that holds a comma in double quotes", len(cells), len(columns))
	case columns != nil:
		l.entry = newEntry(columns, cells)
	case isMeCab(cells):
		if l, err = set.readMeCab(cells); err != nil {
			return l, err
		}
	default:
		l.entry = newEntry(usualOrder, cells)
		for _, name := range usualOrder[1:5] {
			if value, ok := l.entry[name]; len(cells) > len(usualOrder) || ok && !set.Has(name, value) {
				return l, errNoHeader
			}
		}
	}
	l.word = strings.TrimSpace(text.Normalize(l.entry[wordColumn]))
	delete(l.entry, wordColumn)
	switch {
	case l.word == "":
		return l, errors.New("the row has no word; add it, or remove the row")
	case strings.Contains(l.word, "\n"):
		return l, errors.New("the word holds a line break; give each word a row of its own")
	case utf8.RuneCountInString(l.word) > maxLength:
		return l, fmt.Errorf("the word is over the limit of %d characters; give each word a row of its own", maxLength)
	}
	return l, nil
}

// newEntry pairs names with cells. As in MeCab, * is no value.
func newEntry(names, cells []string) Entry {
	entry := Entry{}
	for i, cell := range cells[:min(len(cells), len(names))] {
		if names[i] != "" && cell != "" && (cell != "*" || names[i] == wordColumn) {
			entry[names[i]] = cell
		}
	}
	return entry
}

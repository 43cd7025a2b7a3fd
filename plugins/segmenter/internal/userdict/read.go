package userdict

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/mecab"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Model is what a dictionary needs to know of the model that it will serve.
type Model struct {
	Standard string
	// Lexicon is nil for a model that has none.
	Lexicon *lexicon.Lexicon
	// Katakana says that its readings are written in katakana.
	Katakana bool
}

type reader struct {
	Model
	// attributes names the model's tags, and values holds each one's values.
	attributes []string
	values     map[[2]string]bool
	paradigms  func() (lexicon.Paradigms, error)
}

func newReader(model Model) *reader {
	r := &reader{Model: model, values: map[[2]string]bool{}}
	if lex := model.Lexicon; lex != nil {
		r.attributes, r.paradigms = lex.Columns, sync.OnceValues(lex.Paradigms)
		for _, tag := range lex.Tags {
			for i, name := range lex.Columns {
				r.values[[2]string{name, tag[i]}] = tag[i] != ""
			}
		}
	}
	return r
}

func (r *reader) has(attribute, value string) bool { return r.values[[2]string{attribute, value}] }

const wordColumn = "word"

// usualOrder is that of the columns of a table with no header, and of JUMAN's features.
var usualOrder = []string{wordColumn, "pos", "subpos", "ctype", "cform", "lemma", "reading"}

var allColumns = append(usualOrder, "normal")

var headings = map[string][]string{
	wordColumn: {"words", "surface", "term", "terms", "text", "単語", "表記", "表層形", "見出し語", "見出し", "用語", "語", "語句", "出現形"},
	"pos":      {"part of speech", "品詞"},
	"subpos":   {"品詞細分類", "品詞細分類1", "細分類"},
	"ctype":    {"活用型"},
	"cform":    {"活用形"},
	"lemma":    {"base form", "原形", "基本形"},
	"reading":  {"yomi", "読み", "よみ", "ヨミ", "読み仮名", "よみがな", "ふりがな", "フリガナ"},
	"normal":   {"normal form", "代表表記", "正規化表記"},
}

// column returns the attribute that a heading names, or "".
func (r *reader) column(heading string) string {
	folded := table.Fold(heading)
	for _, name := range slices.Concat(r.attributes, allColumns) {
		if folded == table.Fold(name) || slices.ContainsFunc(headings[name], func(h string) bool { return folded == table.Fold(h) }) {
			return name
		}
	}
	return ""
}

// Read reads a list of words, a table with tags, or a user CSV of MeCab or Sudachi. It warns of an empty file, and of any part of a workbook that it leaves out.
func Read(path, encoding string, model Model, warn func(string)) (*Dictionary, error) {
	if _, err := table.LookupEncoding(encoding); err != nil {
		return nil, fmt.Errorf("user_dictionary_encoding: %w", err)
	}
	file, err := table.Open(path, table.Options{Encoding: encoding})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := newReader(model)
	var listed []listing
	for range file.EachSheet() {
		if listed, err = r.appendSheet(listed, file); err != nil {
			return nil, err
		}
	}
	for _, warning := range file.Unread() {
		warn(warning)
	}
	if len(listed) == 0 {
		warn(path + " holds no word")
	}
	return r.compile(listed)
}

// appendSheet appends the rows of the sheet in hand, which may have a header of its own.
func (r *reader) appendSheet(listed []listing, file *table.Reader) ([]listing, error) {
	rows, err := readRows(file)
	if err != nil {
		return nil, err
	}
	var columns []string
	if at := r.findHeader(rows); at >= 0 {
		if columns, err = r.readHeader(rows[at]); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(rows[at].Line), err)
		}
		rows = rows[at+1:]
	}
	listed = slices.Grow(listed, len(rows))
	for _, row := range rows {
		l, err := r.readRow(row.Cells, columns)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Place(row.Line), err)
		}
		listed = append(listed, l)
	}
	return listed, nil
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
			// macOS may save が as か and a mark, which would then stand in lemmas and readings.
			if cells[i] = strings.TrimSpace(cell); strings.Contains(cell, "\u3099") || strings.Contains(cell, "\u309A") {
				cells[i] = norm.NFC.String(cells[i])
			}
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
func (r *reader) findHeader(rows []table.Row) int {
	const mostTitles = 10
	for i, row := range rows[:min(len(rows), mostTitles)] {
		if isMeCab(row.Cells) || r.has("pos", row.Cell(1)) {
			break
		}
		named := slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return r.column(cell) == "" })
		hasWord := slices.ContainsFunc(named, func(cell string) bool { return r.column(cell) == wordColumn })
		if len(named) > 1 || hasWord && (i == 0 || len(row.Cells) > 1) {
			return i
		}
	}
	return -1
}

func (r *reader) readHeader(row table.Row) ([]string, error) {
	columns := make([]string, len(row.Cells))
	for i, heading := range row.Cells {
		name := r.column(heading)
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

// A listing is a row of the file. The standard of a table's row is empty.
type listing struct {
	word string
	mecab.Entry
	// others holds the values of the model's other tags, by name.
	others map[string]string
	cost   int
}

var errNoHeader = errors.New(`the row has several cells, but is not a MeCab row, and no header names them; ` +
	`start the file with a row such as "word,pos,subpos,reading", or put a word that holds a comma in double quotes`)

func (r *reader) readRow(cells, columns []string) (l listing, err error) {
	switch {
	case columns != nil && len(cells) > len(columns):
		return l, fmt.Errorf("the row has %d cells and the header %d; put a cell that holds a comma in double quotes", len(cells), len(columns))
	case columns != nil:
		l = newListing(columns, cells)
	case isMeCab(cells):
		if l, err = readMeCab(cells); err != nil {
			return l, err
		}
	default:
		l = newListing(usualOrder, cells)
		if len(cells) > len(usualOrder) || !r.hasTags(l.Entry) && !r.hasTags(r.inModelTerms(l).Entry) {
			return l, errNoHeader
		}
	}
	switch l.word = strings.TrimSpace(text.Normalize(l.word)); {
	case l.word == "":
		return l, errors.New("the row has no word; add it, or remove the row")
	case strings.Contains(l.word, "\n"):
		return l, errors.New("the word holds a line break; give each word a row of its own")
	case utf8.RuneCountInString(l.word) > maxLength:
		return l, fmt.Errorf("the word is over the limit of %d characters; give each word a row of its own", maxLength)
	}
	return l, nil
}

// hasTags reports whether the model has each tag that an entry gives.
func (r *reader) hasTags(e mecab.Entry) bool {
	for i, value := range []string{e.POS, e.Subpos, e.CType, e.CForm} {
		if value != "" && !r.has(usualOrder[1+i], value) {
			return false
		}
	}
	return true
}

// newListing pairs names with cells. As in MeCab, * is no value.
func newListing(names, cells []string) (l listing) {
	fields := [...]*string{&l.word, &l.POS, &l.Subpos, &l.CType, &l.CForm, &l.Lemma, &l.Reading, &l.Normal}
	for i, cell := range cells[:min(len(cells), len(names))] {
		switch at := slices.Index(allColumns, names[i]); {
		case names[i] == "" || cell == "" || cell == "*" && names[i] != wordColumn:
		case at >= 0:
			*fields[at] = cell
		case l.others == nil:
			l.others = map[string]string{names[i]: cell}
		default:
			l.others[names[i]] = cell
		}
	}
	return l
}

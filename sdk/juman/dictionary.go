package juman

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// An Entry is a row of the JUMAN dictionary in MeCab's layout. A field that the row gives as * is empty.
// The fields share the memory of their row, so clone one to keep it alone.
type Entry struct {
	Surface                   string
	POS, Subpos, CType, CForm string
	Lemma, Reading            string
	// Notes are the semantic information, separated by spaces: 代表表記:医師/いし カテゴリ:人.
	Notes string
	// Cost is lower for a likelier analysis.
	Cost int
}

// Note returns what follows "name:" in one of the entry's notes, and whether it has a note of that name.
func (e Entry) Note(name string) (value string, ok bool) {
	for note := range strings.FieldsSeq(e.Notes) {
		if key, value, _ := strings.Cut(note, ":"); key == name {
			return value, true
		}
	}
	return "", false
}

// Spellings returns the ways, other than its Lemma, in which other dictionaries may list the word:
// its representative form (林檎 for りんご), and an adjective's stem (静か for 静かだ).
func (e Entry) Spellings() []string {
	spellings := []string{e.Lemma}
	if note, ok := e.Note("代表表記"); ok {
		written, _, _ := strings.Cut(note, "/")
		spellings = append(spellings, written)
	}
	if e.POS == "形容詞" {
		for _, spelling := range spellings {
			spellings = append(spellings, strings.TrimSuffix(spelling, "だ"))
		}
	}
	return slices.DeleteFunc(spellings, func(spelling string) bool { return spelling == e.Lemma })
}

// ReadDictionary calls add with each entry of a CSV file, or of those in a folder in the order of their names.
// The published dictionary has a few rows that were cut within a character; it leaves those out and counts them.
func ReadDictionary(ctx context.Context, path string, add func(Entry)) (invalid int, err error) {
	return ReadRows(ctx, path, func(e Entry, _ []string) { add(e) })
}

// ReadRows is [ReadDictionary] with all the cells after each row's cost, for a caller that reads
// MeCab dictionaries of other layouts too. The next row reuses them.
func ReadRows(ctx context.Context, path string, add func(e Entry, features []string)) (invalid int, err error) {
	paths := []string{path}
	if files, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, file := range files {
			if name := file.Name(); strings.EqualFold(filepath.Ext(name), ".csv") && !strings.HasPrefix(name, ".") {
				paths = append(paths, filepath.Join(path, name))
			}
		}
	}
	r := dictionaryReader{add: add}
	for _, path := range paths {
		if err := r.readFile(ctx, path); err != nil {
			return 0, err
		}
	}
	if r.invalid > r.rows/100 {
		return 0, fmt.Errorf("%s: %w; give the UTF-8 edition of the JUMAN dictionary", path, table.ErrEncoding)
	}
	if r.rows == 0 {
		return 0, fmt.Errorf("%s holds no word; give the folder of the JUMAN dictionary's .csv files", path)
	}
	return r.invalid, nil
}

type dictionaryReader struct {
	add           func(Entry, []string)
	rows, invalid int
}

func (r *dictionaryReader) readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoded, _ := table.Encoding{}.Decode(bufio.NewReader(file))
	rows := csv.NewReader(decoded)
	rows.FieldsPerRecord, rows.LazyQuotes, rows.ReuseRecord = -1, true, true
	for ctx.Err() == nil {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if slices.ContainsFunc(row, func(field string) bool { return !utf8.ValidString(field) }) {
			r.invalid++
			continue
		}
		line, _ := rows.FieldPos(0)
		if slices.ContainsFunc(row, func(field string) bool { return strings.ContainsAny(field, "\r\n") }) {
			return fmt.Errorf("%s:%d: a cell holds a line break; close its quotation mark, and end lines with LF or CRLF", path, line)
		}
		entry, ok := parseEntry(row)
		if !ok {
			return fmt.Errorf("%s:%d: not a row of the JUMAN dictionary, which has a word, two ids, a cost, four tags, a lemma and a reading", path, line)
		}
		r.rows++
		r.add(entry, row[costColumn+1:])
	}
	return ctx.Err()
}

const costColumn = 3

func parseEntry(row []string) (e Entry, ok bool) {
	fields := [...]*string{&e.POS, &e.Subpos, &e.CType, &e.CForm, &e.Lemma, &e.Reading, &e.Notes}
	if len(row) < costColumn+len(fields) { // only the notes may be missing
		return e, false
	}
	for i, value := range row[costColumn+1 : min(len(row), costColumn+1+len(fields))] {
		if value != "*" {
			*fields[i] = value
		}
	}
	cost, err := strconv.Atoi(row[costColumn])
	e.Surface, e.Cost = row[0], cost
	return e, err == nil && e.POS != ""
}

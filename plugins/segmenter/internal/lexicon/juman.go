package lexicon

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

// A row of the dictionary is: surface, left id, right id, cost, these four, lemma, reading, notes.
var dictionaryColumns = []string{"pos", "subpos", "ctype", "cform"}

const (
	costField, tagField, lemmaField, readingField, notesField = 3, 4, 8, 9, 10

	acquiredNote = "自動獲得"
)

type dictionaryReader struct {
	*builder
	// costs holds each word's lowest cost among its edited analyses.
	costs         map[*word]int
	rows, invalid int
}

func (b *builder) readDictionary(ctx context.Context, from Sources) error {
	paths := []string{from.Dictionary}
	if files, err := os.ReadDir(from.Dictionary); err == nil {
		paths = nil
		for _, file := range files {
			if name := file.Name(); strings.EqualFold(filepath.Ext(name), ".csv") && !strings.HasPrefix(name, ".") {
				paths = append(paths, filepath.Join(from.Dictionary, name))
			}
		}
	}
	r := dictionaryReader{builder: b, costs: map[*word]int{}}
	for _, path := range paths {
		if err := r.readFile(ctx, path); err != nil {
			return err
		}
	}
	// The published dictionary has a few rows that were cut within a character.
	if r.invalid > r.rows/100 {
		return fmt.Errorf("%s: %w; give the UTF-8 edition of the JUMAN dictionary", from.Dictionary, table.ErrEncoding)
	}
	if r.rows == 0 {
		return fmt.Errorf("%s holds no word; give the folder of the JUMAN dictionary's .csv files", from.Dictionary)
	}
	from.Unusable("dictionary rows that are not valid UTF-8", r.invalid)
	return nil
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
		} else if !r.add(row) {
			line, _ := rows.FieldPos(0)
			return fmt.Errorf("%s:%d: not a row of the JUMAN dictionary, which has a word, two ids, a cost, four tags, a lemma and a reading", path, line)
		}
	}
	return ctx.Err()
}

func (r *dictionaryReader) add(row []string) bool {
	if len(row) <= readingField {
		return false
	}
	cost, err := strconv.Atoi(row[costField])
	if err != nil {
		return false
	}
	r.rows++
	key := strings.Clone(normalize(row[0]))
	if key == "" || strings.ContainsAny(key, " \n") || utf8.RuneCountInString(key) > MaxWordLength {
		return true
	}
	for i, field := range row {
		if field == "*" {
			row[i] = ""
		}
	}
	values := make([]string, len(r.columns))
	for i, name := range dictionaryColumns {
		values[slices.Index(r.columns, name)] = row[tagField+i]
	}
	o := option{tag: r.tagID(values), lemma: lemmaRule(key, normalize(row[lemmaField])), rank: listed}
	if len(row) > notesField && strings.Contains(row[notesField], acquiredNote) {
		o.rank = acquired
	}
	// An acquired word repeats its surface where its reading is not known.
	if reading := normalize(row[readingField]); o.rank == listed || reading != key {
		o.reading = readingRule(key, reading)
	}
	w := r.word(key)
	lowest, isListed := r.costs[w]
	if o.rank == listed && (!isListed || cost < lowest) {
		for i := range w.options {
			w.options[i].rank = min(w.options[i].rank, listed)
		}
		o.rank, r.costs[w] = cheapest, cost
	}
	if o.rank == cheapest || !isListed {
		w.cost = step(cost, 3000, 5000, 7000, 9000, 11000, 13000, 15000)
	}
	old := w.find(o)
	old.rank = max(old.rank, o.rank)
	return true
}

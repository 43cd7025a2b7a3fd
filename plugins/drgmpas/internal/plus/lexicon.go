package plus

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

const (
	traitCount   = 64
	lexiconWidth = vectorWidth + traitCount
)

// A lexicon is what is known of lemmas from outside the labelled corpus. Training does not change it.
type lexicon struct {
	lemmas *text.Trie
	// vectors has vectorWidth numbers for each of the first lemmas, in units of 1/vectorScale.
	vectors []int8
	// traits has a bit for each of a lemma's traits in the dictionary, such as being a person.
	traits []uint64
}

func newLexicon(lemmas []string, vectors []int8, traits map[string]uint64) (lexicon, error) {
	l := lexicon{vectors: vectors}
	for _, lemma := range lemmas {
		l.traits = append(l.traits, traits[lemma])
		delete(traits, lemma)
	}
	for _, lemma := range slices.Sorted(maps.Keys(traits)) {
		lemmas, l.traits = append(lemmas, lemma), append(l.traits, traits[lemma])
	}
	var err error
	l.lemmas, err = text.NewTrie(lemmas, nil)
	return l, err
}

func (l lexicon) empty() bool { return len(l.traits) == 0 }

// describe writes an entry's vector and traits into a row of zeros.
func (l lexicon) describe(row []float32, entry int) {
	if entry*vectorWidth < len(l.vectors) {
		for i, v := range l.vectors[entry*vectorWidth:][:vectorWidth] {
			row[i] = float32(v) * (1.0 / vectorScale)
		}
	}
	for traits := l.traits[entry]; traits != 0; traits &= traits - 1 {
		row[vectorWidth+bits.TrailingZeros64(traits)] = 1
	}
}

func (l lexicon) save(f *modelfile.File) {
	modelfile.Put(f, "lexicon.lemmas", l.lemmas.Data())
	modelfile.Put(f, "lexicon.vectors", l.vectors)
	modelfile.Put(f, "lexicon.traits", l.traits)
}

func loadLexicon(f *modelfile.File) (lexicon, error) {
	lemmas, lemmasErr := loadTrie(f, "lexicon.lemmas")
	vectors, vectorsErr := modelfile.Get[int8](f, "lexicon.vectors")
	traits, traitsErr := modelfile.Get[uint64](f, "lexicon.traits")
	return lexicon{lemmas, vectors, traits}, cmp.Or(lemmasErr, vectorsErr, traitsErr)
}

func loadTrie(f *modelfile.File, name string) (*text.Trie, error) {
	data, err := modelfile.Get[uint64](f, name)
	if err != nil {
		return nil, err
	}
	return text.LoadTrie(data)
}

// readTraits returns, for the lemmas of the JUMAN dictionary in a folder, the commonest traits as bits.
func readTraits(folder string) (map[string]uint64, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("the option dictionary names the folder of JUMAN's CSV files: %w", err)
	}
	holders := map[string]map[string]bool{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".csv" {
			continue
		}
		if err := readTraitFile(filepath.Join(folder, entry.Name()), holders); err != nil {
			return nil, err
		}
	}
	if len(holders) == 0 {
		return nil, errors.New(folder + ": no CSV file here has JUMAN's semantic information in its 11th column; give the folder of mecab-jumandic's sources")
	}
	commonest := slices.SortedFunc(maps.Keys(holders), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(holders[b]), len(holders[a])), cmp.Compare(a, b))
	})
	traits := map[string]uint64{}
	for bit, trait := range commonest[:min(traitCount, len(commonest))] {
		for lemma := range holders[trait] {
			traits[text.Normalize(lemma)] |= 1 << bit
		}
	}
	return traits, nil
}

func readTraitFile(path string, holders map[string]map[string]bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const lemmaColumn, notesColumn = 8, 10
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		columns := strings.Split(lines.Text(), ",")
		if len(columns) != notesColumn+1 {
			continue
		}
		for note := range strings.FieldsSeq(columns[notesColumn]) {
			for _, trait := range traitsIn(note) {
				if holders[trait] == nil {
					holders[trait] = map[string]bool{}
				}
				holders[trait][columns[lemmaColumn]] = true
			}
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// traitsIn keeps of a note such as カテゴリ:人;組織・団体 what bears on the cases that a word takes or fills.
func traitsIn(note string) []string {
	name, value, _ := strings.Cut(note, ":")
	switch name {
	case "カテゴリ", "ドメイン":
		return strings.Split(name+":"+strings.ReplaceAll(value, ";", ";"+name+":"), ";")
	case "自他動詞":
		partner, _, _ := strings.Cut(value, ":")
		return []string{name + ":" + partner}
	case "人名", "地名", "人名末尾", "組織名末尾", "地名末尾", "可能動詞", "補文ト", "授受動詞", "使役動詞", "謙譲動詞", "尊敬動詞",
		"付属動詞候補（基本）", "付属動詞候補（タ系）", "弱時相名詞", "修飾（ニ格）", "〜を〜に構成語":
		return []string{name}
	}
	return nil
}

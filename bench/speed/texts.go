package speed

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// A Text is a file to give a command.
type Text struct {
	Path       string
	Characters int
}

// NewText writes contents to a new file in dir.
func NewText(dir, contents string) (Text, error) {
	file, err := os.CreateTemp(dir, "*.txt")
	if err != nil {
		return Text{}, err
	}
	if _, err := file.WriteString(contents); err != nil {
		return Text{}, err
	}
	return Text{file.Name(), utf8.RuneCountInString(contents)}, file.Close()
}

// Texts are the benchmark's texts, a document a line.
type Texts struct {
	// Wikipedia is JaQuAD's 4.3 million characters, and WikipediaHead the first 430,000 of them.
	Wikipedia, WikipediaHead Text
	// Notes is the 105,000 lines of the clinical notes.
	Notes Text
	// The papers' models are slow, so they get the first 100,000 characters of Wikipedia, or 500,000 of the notes.
	ShortWikipedia, ShortNotes Text
}

// HeadCharacters is the length of WikipediaHead.
const HeadCharacters = 430_000

// Unpack writes the texts from the data folder into dir.
func Unpack(data, dir string) (Texts, error) {
	wikipedia, err := ReadRaw(data, "wikipedia-jaquad.txt.gz")
	if err != nil {
		return Texts{}, err
	}
	notes, err := ReadRaw(data, "clinical-notes.jsonl.gz")
	if err != nil {
		return Texts{}, err
	}
	var lines strings.Builder
	for line := range bytes.Lines(notes) {
		var note struct{ Text string }
		if err := json.Unmarshal(line, &note); err != nil {
			return Texts{}, err
		}
		lines.WriteString(note.Text + "\n")
	}
	var texts Texts
	for text, contents := range map[*Text]string{
		&texts.Wikipedia:      string(wikipedia),
		&texts.WikipediaHead:  string(bytes.Runes(wikipedia)[:HeadCharacters]),
		&texts.Notes:          lines.String(),
		&texts.ShortWikipedia: string(bytes.Runes(wikipedia)[:100_000]),
		&texts.ShortNotes:     string([]rune(lines.String())[:500_000]),
	} {
		if *text, err = NewText(dir, contents); err != nil {
			return Texts{}, err
		}
	}
	return texts, nil
}

// ReadRaw returns a gzipped file of data/raw, unpacked.
func ReadRaw(data, name string) ([]byte, error) {
	file, err := os.Open(filepath.Join(data, "raw", name))
	if err != nil {
		return nil, fmt.Errorf("%w; docs/training.md says how to fill data/", err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

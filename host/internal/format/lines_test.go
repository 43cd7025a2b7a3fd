package format

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// summary lists each document as id=text, or id!error.
func summary(docs []*sdk.Document) string {
	var parts []string
	for _, d := range docs {
		if d.Error != "" {
			parts = append(parts, d.ID+"!"+d.Error)
		} else {
			parts = append(parts, d.ID+"="+d.Text)
		}
	}
	return strings.Join(parts, "|")
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const clean = "熱がある\n\n咳はない\n"
	packed := writeWith(t, stream.WriteOptions{Path: "a.TXT.GZ"}, read(t, "lines", clean)...)
	for name, c := range map[string]struct{ data, encoding string }{
		"clean":              {data: clean},
		"no last newline":    {data: strings.TrimSuffix(clean, "\n")},
		"BOM and CRLF":       {data: "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":                 {data: strings.ReplaceAll(clean, "\n", "\r")},
		"UTF-16":             {data: must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean))},
		"CP932":              {must(japanese.ShiftJIS.NewEncoder().String(clean)), "CP932"},
		"EUC-JP":             {must(japanese.EUCJP.NewEncoder().String(clean)), "euc_jp"},
		"BOM beats the flag": {"\uFEFF" + clean, "cp932"},
		"gzip":               {data: packed},
	} {
		t.Run(name, func(t *testing.T) {
			docs, notes, err := readAll(nil, stream.ReadOptions{Encoding: c.encoding, Stdin: strings.NewReader(c.data)})
			equal(t, fmt.Sprint(summary(docs), notes, err), "1=熱がある|2=|3=咳はない<nil>")
		})
	}
}

func TestUnreadableInputNamesItsCause(t *testing.T) {
	packed := writeWith(t, stream.WriteOptions{Path: "a.txt.gz"}, read(t, "lines", "熱がある")...)
	for _, c := range []struct{ name, data, want string }{
		{"a.txt", "熱\n\x94\x4d\n", "a.txt:2: not valid UTF-8; name the file's encoding with --encoding"},
		{"a.txt", "\uFEFF熱\n\x94\x4d\n", "a.txt:2: not valid UTF-8"},
		{"a.txt", "\xfe0\n", "a.txt:1: not valid UTF-8"}, // half of UTF-16's mark
		{"a.txt", "\xff", "a.txt:1: not valid UTF-8"},
		{"a.txt", "%PDF-1.7\n", "this is a PDF file"},
		{"a.DOCX", "PK\x03\x04", "Word (docx)"},
		{"a.xls", "", "old Excel"},
		{"a.txt.gz", packed[:len(packed)-4], "cut short"},
	} {
		_, _, err := readAll([]string{filepath.Join(folder(t, c.name, c.data), c.name)}, stream.ReadOptions{})
		contains(t, fmt.Sprint(err), c.want)
	}
}

func TestBadFlagsAreUsageErrors(t *testing.T) {
	_, from := Open(nil, stream.ReadOptions{From: "mecab"})
	_, encoding := Open(nil, stream.ReadOptions{Encoding: "cp999"})
	_, to := NewWriter(io.Discard, stream.WriteOptions{To: "jsonn"})
	for _, err := range []error{from, encoding, to} {
		if _, ok := errors.AsType[*stream.UsageError](err); !ok {
			t.Errorf("got %v, want a usage error", err)
		}
	}
}

func TestUndecodableCharactersAreCounted(t *testing.T) {
	_, notes, _ := readAll(nil, stream.ReadOptions{Encoding: "cp932", Stdin: strings.NewReader("a\n\xf0\x40\xf0\x41\n")})
	equal(t, notes, "characters that could not be decoded and became U+FFFD: 2 (standard input:2)")
}

func TestOversizeDocumentFailsAlone(t *testing.T) {
	most := strings.Repeat("a", sdk.MaxDocumentBytes)
	for from, data := range map[string]string{
		"lines": most + "\r\n" + most + "a\n" + most + most + "\n熱",
		"jsonl": fmt.Sprintf("{\"text\":%q}\n{\"text\":\"a%[1]s\"}\n{\"text\":%q}\n{\"text\":\"熱\"}", most, strings.Repeat(most, 5)),
	} {
		docs := read(t, from, data)
		if len(docs) != 4 || docs[0].Text != most || docs[1].Text != "" {
			t.Fatalf("%s: got %d documents, or the wrong texts", from, len(docs))
		}
		contains(t, summary(docs[1:]), "2!standard input:2: the document is over the limit of 8 MiB", "3!standard input:3:", "|4=熱")
	}
}

func TestGzipBombsAreRefusedEarly(t *testing.T) {
	pack := func(text string) string {
		return writeWith(t, stream.WriteOptions{To: "text", Path: "a.gz"}, &sdk.Document{Text: text})
	}
	gigabyte := strings.Repeat(pack(strings.Repeat("#", 1<<20)), 1<<10)
	for from, start := range map[string]string{"knp": "# S-ID:a-1", "conllu": "# newdoc", "csv": "text\n\"", "medtxt": "<article>"} {
		bomb := pack(start) + gigabyte
		in := must(Open(nil, stream.ReadOptions{From: from, Stdin: strings.NewReader(bomb)}))
		_, err := in.Next()
		contains(t, fmt.Sprint(err), "8 MiB")
		if done, _ := in.Progress(); done > int64(len(bomb)/10) {
			t.Errorf("%s: read %d bytes of %d", from, done, len(bomb))
		}
	}
}

func TestNextDoesNotWaitForMoreInput(t *testing.T) {
	for from, line := range map[string]string{"lines": "\n", "jsonl": "{\"text\":\"熱\"}\n"} {
		r, w := io.Pipe()
		go io.WriteString(w, line) //nolint:errcheck // a failed write shows as a failed read
		if _, err := must(Open(nil, stream.ReadOptions{From: from, Stdin: r})).Next(); err != nil {
			t.Error(err)
		}
	}
}

func TestFolderGivesADocumentForEachTextFile(t *testing.T) {
	dir := folder(t, "b.TXT", "熱\n咳\n", "ward/a.txt", "痰", ".DS_Store", "\x00\xff", "Thumbs.db", "\xff", "scan.pdf", "%PDF-1.4",
		"index.csv", "file,ward", "about.json", "{}")
	docs, notes, err := readAll([]string{dir}, stream.ReadOptions{})
	equal(t, fmt.Sprint(summary(docs), err), "b.TXT=熱\n咳\n|ward/a.txt=痰<nil>")
	contains(t, notes, "stray files skipped: 4", "PDF", "scan.pdf")
}

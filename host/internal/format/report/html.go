// Package report holds the views of analysed documents that the server's page and the html report share,
// makes the data that they show, and writes that report.
package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Views has the scripts and style sheets of the views, in the folder "views".
//
//go:embed views
var Views embed.FS

//go:embed report.html
var head string

// Write writes the report: one file with the views and a digest of the documents.
// Its policy lets a browser run that one script, and load or send nothing.
func Write(out *stream.Output) (stream.Encoder, error) {
	script := bundle("standalone.js", map[string]bool{})
	style := view("base.css") + view("results.css") + view("explorer.css")
	out.Print(strings.NewReplacer("{script}", script, "{script hash}", hash(script), "{style}", style, "{style hash}", hash(style)).Replace(head))

	// The library escapes <, so no text can end the element that holds it.
	w := &writer{Output: out, lines: json.NewEncoder(printer{out}), digest: Digest{Options: out.WriteOptions}}
	return stream.Encoder{Encode: w.document, Finish: w.finish}, nil
}

// notesInBlock keeps each block of data far below the longest string that a browser allows.
const notesInBlock = 100

const (
	openBlock  = `<script type="application/x-ndjson">` + "\n"
	closeBlock = "</script>\n"
)

type writer struct {
	*stream.Output
	lines  *json.Encoder
	digest Digest
	notes  int
}

func (w *writer) document(d *sdk.Document) error {
	note, err := w.digest.Note(d)
	if err != nil {
		return err
	}
	if w.notes%notesInBlock == 0 {
		w.nextBlock()
	}
	w.notes++
	return w.lines.Encode(note)
}

func (w *writer) nextBlock() {
	if w.notes > 0 {
		w.Print(closeBlock)
	}
	w.Print(openBlock)
}

// finish writes a last block, without which the script says that the file is cut short.
func (w *writer) finish() error {
	w.nextBlock()
	w.Print(`"end"`, closeBlock, "</body>\n</html>\n")
	return nil
}

type printer struct{ out *stream.Output }

func (p printer) Write(data []byte) (int, error) {
	p.out.Buffer = append(p.out.Buffer, data...)
	return len(data), nil
}

// view returns a file as a browser's parser sees it, with line feeds whatever the checkout has, since its hash must match.
func view(name string) string {
	content, err := Views.ReadFile("views/" + name)
	if err != nil {
		panic(err) // the names are the program's own
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

var (
	importLine = regexp.MustCompile(`(?m)^import \{[\w$, ]+\} from "\./([\w.]+)";\n`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// bundle joins a module and those that it imports into one, since a page on disk cannot import.
// So the views import names on one line and without renaming, and no two have a top-level name in common.
func bundle(name string, included map[string]bool) string {
	if included[name] {
		return ""
	}
	included[name] = true
	source, imported := view(name), ""
	for _, match := range importLine.FindAllStringSubmatch(source, -1) {
		imported += bundle(match[1], included)
	}
	return imported + exportWord.ReplaceAllString(importLine.ReplaceAllString(source, ""), "")
}

func hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

package server

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// The page's spreadsheet job. The browser keeps the file and sends it with each request, and
// gets the whole outcome in the reply, so the server has nothing to store, name or expire.
// The query's "file" is only a label for messages.

const (
	previewRows    = 20
	previewColumns = 512
)

type preview struct {
	Sheets []string     `json:"sheets"`
	Rows   []previewRow `json:"rows"`
	// Total counts the rows that are not blank, and Undecoded the characters outside the encoding.
	Total     int `json:"total"`
	Undecoded int `json:"undecoded"`
}

type previewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
}

// preview reads the whole sheet, so that a wrong encoding shows before the analysis and not far into it.
func (s *server) preview(x *exchange) error {
	upload := &claim{pool: s.pools.uploads}
	defer upload.release()
	body, err := x.readBody(upload)
	if err != nil {
		return err
	}
	query := x.URL.Query()
	rows, err := table.NewReader(bytes.NewReader(body), query.Get("file"), table.Options{Encoding: query.Get("encoding")})
	if err != nil {
		return badTable(err)
	}
	p := preview{Sheets: rows.Sheets(), Rows: []previewRow{}}
	if sheet := slices.Index(p.Sheets, query.Get("sheet")); sheet >= 0 {
		rows.UseSheet(sheet)
	}
	for x.Context().Err() == nil {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			p.Undecoded = rows.Undecoded()
			return x.sendJSON(http.StatusOK, p)
		} else if err != nil {
			return badTable(err)
		}
		if p.Total++; p.Total <= previewRows {
			cells := make([]string, min(len(row.Cells), previewColumns))
			for i := range cells {
				cells[i] = fmt.Sprintf("%.300s", row.Cells[i])
			}
			p.Rows = append(p.Rows, previewRow{row.Line, cells})
		}
	}
	return x.Context().Err()
}

func badTable(err error) *refusal {
	reason := refuse(http.StatusUnprocessableEntity, "%v", err)
	if errors.Is(err, table.ErrEncoding) {
		reason.Cause = "encoding"
	}
	return reason
}

// table analyses an upload as kaiseki run does a file. The reply is lines of JSON: each {"document": ...}
// with the chosen layer, pieces of the output {"file": BASE64} among them, and last {"notes": [...]} or {"error": ...}.
func (s *server) table(x *exchange) error {
	p, err := s.pipeline(x)
	if err != nil {
		return err
	}
	query := x.URL.Query()
	to := query.Get("to")
	if to != "xlsx" && to != "csv" {
		return refuse(http.StatusBadRequest, "the table can be xlsx or csv")
	}
	upload := &claim{pool: s.pools.uploads}
	defer upload.release()
	body, err := x.readBody(upload)
	if err != nil {
		return err
	}
	read := format.ReadOptions{
		From: "csv", Stdin: bytes.NewReader(body), Encoding: query.Get("encoding"),
		TextColumn: query.Get("text"), IDColumn: query.Get("id"),
	}
	if table.IsZip(body) {
		read.From = "xlsx"
	}
	input, err := format.Open(nil, read)
	if err != nil {
		return badTable(err)
	}
	defer input.Close()

	x.begin(http.StatusOK, "application/x-ndjson")
	out := &tableSink{events: &events{x: x}, layer: query.Get("layer")}
	out.file, err = format.NewWriter(out.events, format.WriteOptions{To: to, Layer: out.layer, Version: s.Version, Makes: p.loaded.Makes()})
	if err == nil {
		err = p.loaded.Stream(x.Context(), input, out)
	}
	if err == nil {
		err = out.file.Close()
	}
	if err != nil {
		return out.events.end(badTable(err))
	}
	return out.events.end(map[string][]string{"notes": append([]string{}, input.Notes()...)})
}

// events is the reply to a table's job. As an io.Writer it takes the output file, which a format may write from a goroutine of its own.
type events struct {
	mu   sync.Mutex
	x    *exchange // nil after the end
	line []byte
}

func (e *events) emit(build func(line []byte) []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.x == nil {
		return io.ErrClosedPipe
	}
	e.line = append(build(e.line[:0]), '\n')
	_, err := e.x.Write(e.line)
	return err
}

func (e *events) Write(piece []byte) (int, error) {
	err := e.emit(func(line []byte) []byte {
		return append(base64.StdEncoding.AppendEncode(append(line, `{"file":"`...), piece), `"}`...)
	})
	if err != nil {
		return 0, err
	}
	return len(piece), nil
}

func (e *events) end(outcome any) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	x := e.x
	e.x = nil
	return json.NewEncoder(x).Encode(outcome)
}

// A tableSink writes each result to the output file, and shows it to the page.
type tableSink struct {
	events *events
	file   format.Writer
	layer  string
}

func (t *tableSink) Write(d *sdk.Document) error {
	if err := t.file.Write(d); err != nil {
		return err
	}
	shown := &sdk.Document{ID: d.ID, Text: d.Text, Error: d.Error}
	if layer := d.Layer(t.layer); layer != nil {
		shown.SetLayer(layer)
	}
	return t.events.emit(func(line []byte) []byte {
		return append(format.AppendJSON(append(line, `{"document":`...), shown), '}')
	})
}

// Flush does nothing: the connection's own buffer holds back only a few notes' progress.
func (t *tableSink) Flush() error { return nil }

package server

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// The page's spreadsheet job. The browser keeps the file and sends it with each request, and
// gets the whole outcome in the reply, so the server has nothing to store, name or expire.
// The query's "file" is only a label for messages.

const (
	previewRows    = 20
	previewColumns = 512
	previewBytes   = 4 << 20
)

type preview struct {
	// Sheets has one with no name for a CSV file.
	Sheets []previewSheet `json:"sheets"`
	// Undecoded counts the characters outside the encoding.
	Undecoded int `json:"undecoded"`
}

type previewSheet struct {
	Name string       `json:"name"`
	Rows []previewRow `json:"rows"`
	// Total counts the rows that are not blank.
	Total int `json:"total"`
}

type previewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
}

// preview reads the whole file, so that a wrong encoding shows before the analysis and not far into it.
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
	names, room := rows.Sheets(), previewBytes
	p := preview{Sheets: make([]previewSheet, max(1, len(names)))}
	for i := range p.Sheets {
		if names != nil {
			p.Sheets[i].Name = names[i]
			rows.UseSheet(i)
		}
		if err := p.Sheets[i].read(x.Context(), rows, &room); err != nil {
			return badTable(err)
		}
	}
	p.Undecoded = rows.Undecoded()
	return x.sendJSON(http.StatusOK, p)
}

// read counts the sheet's rows, and keeps the first while there is room.
func (s *previewSheet) read(ctx context.Context, rows *table.Reader, room *int) error {
	s.Rows = []previewRow{}
	for ctx.Err() == nil {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if s.Total++; s.Total <= previewRows && *room > 0 {
			cells := make([]string, min(len(row.Cells), previewColumns))
			for i := range cells {
				cells[i] = fmt.Sprintf("%.300s", row.Cells[i])
				*room -= 1 + len(cells[i])
			}
			s.Rows = append(s.Rows, previewRow{row.Line, cells})
		}
	}
	return ctx.Err()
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
	read := stream.ReadOptions{
		From: "csv", Stdin: bytes.NewReader(body), StdinName: query.Get("file"), Encoding: query.Get("encoding"),
		Sheet: query.Get("sheet"), TextColumn: query.Get("text"), IDColumn: query.Get("id"),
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
	out.file, err = format.NewWriter(out.events, stream.WriteOptions{To: to, Layer: out.layer, Version: s.Version, Makes: p.loaded.Makes()})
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

// events is the reply to a table's job. As an io.Writer it takes the output file.
type events struct {
	x    *exchange
	line []byte
}

func (e *events) Write(piece []byte) (int, error) {
	e.line = base64.StdEncoding.AppendEncode(append(e.line[:0], `{"file":"`...), piece)
	if _, err := e.x.Write(append(e.line, "\"}\n"...)); err != nil {
		return 0, err
	}
	return len(piece), nil
}

func (e *events) document(d *sdk.Document) error {
	e.line = append(jsonl.Append(append(e.line[:0], `{"document":`...), d), "}\n"...)
	_, err := e.x.Write(e.line)
	return err
}

func (e *events) end(outcome any) error { return json.NewEncoder(e.x).Encode(outcome) }

// A tableSink writes each result to the output file, and shows it to the page.
type tableSink struct {
	events *events
	file   stream.Writer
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
	return t.events.document(shown)
}

// Flush does nothing: the connection's own buffer holds back only a few notes' progress.
func (t *tableSink) Flush() error { return nil }

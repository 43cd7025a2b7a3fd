package server

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/report"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// The page's spreadsheet job. The browser keeps the file and the corrections and sends them with each request,
// and gets the whole outcome in the reply, so the server has nothing to store, name or expire.
// The query's "file" is only a label for messages.

// table analyses an upload as kaiseki run does a file, or with "given" takes it as it stands, as kaiseki convert does.
// The body may start with corrections, whose length in bytes is the query's "corrections".
//
// The reply is lines of JSON: {"file": BASE64} for each piece of the output; {"note": ...} for each document if the
// query has "notes", and else {"done": COUNT} now and then; and last {"remarks": [...]} or {"error": ...}.
func (s *server) table(x *exchange) error {
	p, err := s.pipeline(x)
	if err != nil {
		return err
	}
	query, pipeline := x.URL.Query(), p.loaded
	if query.Has("given") {
		pipeline = new(host.Pipeline)
	}
	write := stream.WriteOptions{To: query.Get("to"), Layer: query.Get("layer"), Version: s.Version, Makes: pipeline.Makes()}
	if !slices.Contains([]string{"xlsx", "csv", "html"}, write.To) {
		return refuse(http.StatusBadRequest, "the output can be xlsx, csv or html")
	}
	upload := &claim{pool: s.pools.uploads}
	defer upload.release()
	body, err := x.readBody(upload)
	if err != nil {
		return err
	}
	size, err := strconv.Atoi(cmp.Or(query.Get("corrections"), "0"))
	if err != nil || size < 0 || size > len(body) {
		return errBadCorrection
	}
	corrected, err := readCorrections(body[:size])
	if err != nil {
		return err
	}
	read, err := readOptions(query, body[size:])
	if err != nil {
		return err
	}
	input, err := format.Open(nil, read)
	if err != nil {
		return badTable(err)
	}
	defer input.Close()

	x.begin(http.StatusOK, "application/x-ndjson")
	j := &tableJob{x: x, events: json.NewEncoder(x), input: input, corrected: corrected, remarks: []string{}}
	if query.Has("notes") {
		j.digest = &report.Digest{Options: write}
	}
	if query.Has("checked") {
		j.wanted = corrected.numbers()
	}
	write.Warn = j.warn
	j.file, err = format.NewWriter(fileEvents{j}, write)
	if err == nil {
		err = pipeline.Stream(x.Context(), j, j)
	}
	if err == nil {
		err = j.file.Close()
	}
	if err != nil {
		return j.events.Encode(badTable(err))
	}
	return j.events.Encode(map[string][]string{"remarks": append(j.remarks, input.Notes()...)})
}

func readOptions(query url.Values, file []byte) (stream.ReadOptions, error) {
	o := stream.ReadOptions{
		From: "csv", Stdin: bytes.NewReader(file), StdinName: query.Get("file"), Encoding: query.Get("encoding"),
		Sheet: query.Get("sheet"), TextColumn: query.Get("text"), IDColumn: query.Get("id"), Labelled: query.Has("given"),
	}
	if table.IsZip(file) {
		o.From = "xlsx"
	}
	switch header := query.Get("header"); header {
	case "":
	case "none":
		o.HeaderRow = stream.NoHeader
	default:
		if o.HeaderRow, _ = strconv.Atoi(header); o.HeaderRow < 1 {
			return o, refuse(http.StatusBadRequest, "the header is a row's number, or none")
		}
	}
	return o, nil
}

// A tableJob is the source and the sink of a table's analysis.
type tableJob struct {
	x      *exchange
	events *json.Encoder
	input  *format.Input
	file   stream.Writer
	// digest is nil if the page has the notes already.
	digest    *report.Digest
	corrected corrections
	// wanted, if not nil, lists the only documents to take, in order. Like the corrections it numbers them from 0.
	wanted        []int
	read, written int
	remarks       []string
}

func (j *tableJob) Next() (*sdk.Document, error) {
	for {
		d, err := j.input.Next()
		_, isWanted := slices.BinarySearch(j.wanted, j.read)
		if j.read++; err != nil || j.wanted == nil || isWanted {
			return d, err
		}
	}
}

// progressStep is how many documents pass between two reports of progress.
const progressStep = 50

func (j *tableJob) Write(d *sdk.Document) error {
	number := j.written
	if j.written++; j.wanted != nil {
		number = j.wanted[number]
	}
	if err := j.corrected.apply(number, d); err != nil {
		return err
	}
	if err := j.file.Write(d); err != nil {
		return err
	}
	if j.digest != nil {
		note, err := j.digest.Note(d)
		if err != nil {
			return err
		}
		return j.events.Encode(map[string]any{"note": note})
	}
	if j.written%progressStep == 0 {
		return j.events.Encode(map[string]int{"done": j.written})
	}
	return nil
}

// Flush passes the progress on, whenever the pipeline makes the sink wait.
func (j *tableJob) Flush() error { return j.x.Flush() }

// mostWarnings keeps a fault that every row has from filling the page.
const mostWarnings = 20

func (j *tableJob) warn(warning string) {
	if len(j.remarks) < mostWarnings {
		j.remarks = append(j.remarks, warning)
	} else if len(j.remarks) == mostWarnings {
		j.remarks = append(j.remarks, "and more warnings of the same kinds")
	}
}

// fileEvents takes the output file.
type fileEvents struct{ *tableJob }

func (f fileEvents) Write(piece []byte) (int, error) {
	line := append(base64.StdEncoding.AppendEncode([]byte(`{"file":"`), piece), "\"}\n"...)
	if _, err := f.x.Write(line); err != nil {
		return 0, err
	}
	return len(piece), nil
}

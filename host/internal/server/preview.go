package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/workbook"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

const (
	previewColumns = 512
	previewBytes   = 4 << 20
	// rowsBelowHeader are shown however far down the header is.
	rowsBelowHeader = 30
)

type preview struct {
	// Sheets has one with no name for a CSV file.
	Sheets []previewSheet `json:"sheets"`
	// Likeliest is the sheet that seems to hold the notes.
	Likeliest int `json:"likeliest"`
	// Own says that kaiseki wrote the workbook, so that it has no columns to choose.
	Own bool `json:"own"`
	// Undecoded counts the characters outside the encoding.
	Undecoded int `json:"undecoded"`
}

type previewSheet struct {
	Name string       `json:"name"`
	Rows []previewRow `json:"rows"`
	// Total counts the rows that are not blank.
	Total int `json:"total"`
	layout
}

type previewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
}

// preview shows the top of each sheet: at least the query's "rows", while the reply has room.
// It reads the whole file, so that a wrong encoding shows before the analysis and not far into it.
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
	wanted, _ := strconv.Atoi(query.Get("rows"))
	names := rows.Sheets()
	p := preview{Sheets: make([]previewSheet, max(1, len(names))), Own: workbook.Is(rows)}
	for i := range p.Sheets {
		if names != nil {
			p.Sheets[i].Name = names[i]
			rows.UseSheet(i)
		}
		if err := p.Sheets[i].read(x.Context(), rows, wanted, previewBytes/len(p.Sheets)); err != nil {
			return badTable(err)
		}
		if slices.Compare(p.Sheets[i].evidence[:], p.Sheets[p.Likeliest].evidence[:]) > 0 {
			p.Likeliest = i
		}
	}
	p.Undecoded = rows.Undecoded()
	return x.sendJSON(http.StatusOK, p)
}

// read counts the sheet's rows, guesses its layout, and keeps its first rows in about size bytes.
func (s *previewSheet) read(ctx context.Context, rows *table.Reader, wanted, size int) error {
	s.Rows = []previewRow{}
	for ctx.Err() == nil {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if s.Total++; s.Total <= max(wanted, guessRows) && (size > 0 || s.Total <= 2) {
			cells := make([]string, min(len(row.Cells), previewColumns))
			for i := range cells {
				cells[i] = fmt.Sprintf("%.100s", row.Cells[i])
				size -= 3 + len(cells[i])
			}
			s.Rows = append(s.Rows, previewRow{row.Line, cells})
		}
	}
	s.layout = guessLayout(s.Rows[:min(len(s.Rows), guessRows)])
	s.Rows = s.Rows[:min(len(s.Rows), max(wanted, s.Header+1+rowsBelowHeader))]
	return ctx.Err()
}

func badTable(err error) *refusal {
	reason := refuse(http.StatusUnprocessableEntity, "%v", err)
	if errors.Is(err, table.ErrEncoding) {
		reason.Cause = "encoding"
	}
	return reason
}

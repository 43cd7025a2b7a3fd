package treebank

import (
	"errors"
	"io"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A corpusParser builds one document from the lines of a format that has a word on each.
type corpusParser interface {
	// line takes a line. After an error it is given no more.
	line(line string, number int) error
	// finish returns the document, or an error and its line, which is 0 for the last one.
	finish() (d *sdk.Document, line int, err error)
}

// A lineRole is what a line says about where documents start and end.
type lineRole struct {
	starts  bool   // the line belongs to a new document, if the last one has begun
	ends    bool   // the line is its document's last
	skipped bool   // the line alone makes no document
	id      string // the document's id, if the line gives it
}

// eachBlock decodes a format whose documents are runs of lines. A malformed document fails alone.
func eachBlock(lines *stream.LineReader, classify func(line string) lineRole, newParser func() corpusParser) stream.Decoder {
	var held string
	var heldRole lineRole
	count := 0
	return func() (*sdk.Document, error) {
		parser, size, id := newParser(), 0, ""
		var fault error
		for {
			line, role := held, heldRole
			if held = ""; line == "" {
				var err error
				if line, err = lines.Next(); errors.Is(err, io.EOF) && size > 0 {
					break
				} else if err != nil {
					return nil, err
				}
				line = strings.TrimPrefix(line, "\uFEFF")
				if role = classify(line); role.starts && size > 0 {
					held, heldRole = line, role
					break
				}
			}
			if role.skipped && size == 0 {
				continue
			}
			if id == "" {
				id = role.id
			}
			if size += len(line) + 1; lines.Source.TooMuchMarkup(size) {
				return nil, lines.ErrorHere(stream.ErrTooLong)
			}
			if fault == nil {
				if fault = parser.line(line, lines.Number); fault != nil {
					fault = lines.ErrorHere(fault)
				}
			}
			if role.ends {
				break
			}
		}
		if count++; id == "" {
			id = lines.Source.ID(count)
		}
		if fault != nil {
			return stream.Failed(id, fault), nil
		}
		d, line, err := parser.finish()
		if err != nil {
			if line == 0 {
				line = lines.Number - min(len(held), 1)
			}
			return stream.Failed(id, lines.Source.ErrorAt(line, err)), nil
		}
		d.ID = id
		return d, nil
	}
}

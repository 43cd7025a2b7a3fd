package stream

import (
	"errors"
	"io"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// EachLine decodes a format with a document on each line. parse returns nil for a line that holds none.
func EachLine(lines *LineReader, parse func(line string) (*sdk.Document, error)) Decoder {
	return func() (*sdk.Document, error) {
		for {
			line, err := lines.Next()
			if err != nil {
				if errors.Is(err, ErrTooLong) {
					lines.Source.In.Damaged = true
					return Failed(lines.Source.ID(lines.Number), err), nil
				}
				return nil, err
			}
			d, err := parse(line)
			if err != nil {
				if d == nil {
					d = new(sdk.Document)
				}
				d.Fail(lines.ErrorHere(err))
				lines.Source.In.Damaged = true
			}
			if d == nil {
				continue
			}
			if d.ID == "" {
				d.ID = lines.Source.ID(lines.Number)
			}
			return d, nil
		}
	}
}

// ReadLines reads a document on each line.
func ReadLines(s *Source) (Decoder, error) {
	lines, err := s.Lines()
	var spare []sdk.Document
	return EachLine(lines, func(line string) (*sdk.Document, error) {
		// Short lines share an allocation. A long one would keep its layers alive for as long as the others.
		if len(line) > 1<<10 {
			return &sdk.Document{Text: line}, nil
		}
		if len(spare) == 0 {
			spare = make([]sdk.Document, 32)
		}
		d := &spare[0]
		d.Text, spare = line, spare[1:]
		return d, nil
	}), err
}

// Only decodes a file that is one document.
func Only(d *sdk.Document) Decoder {
	return func() (*sdk.Document, error) {
		if d == nil {
			return nil, io.EOF
		}
		first := d
		d = nil
		return first, nil
	}
}

// ReadText reads whole texts.
func ReadText(s *Source) (Decoder, error) {
	text, err := s.All()
	if errors.Is(err, ErrTooLong) {
		return Only(Failed(s.Label, err)), nil
	}
	return Only(&sdk.Document{ID: s.Label, Text: text}), err
}

// OneLine keeps a text from breaking a format that gives it one line.
var OneLine = strings.NewReplacer("\r", " ", "\n", " ")

// WriteLines writes a document on each line.
func WriteLines(out *Output) (Encoder, error) {
	return Encoder{Encode: func(d *sdk.Document) error {
		out.WarnIfFailed(d)
		out.Print(OneLine.Replace(d.Text), "\n")
		return nil
	}}, nil
}

// WriteText writes whole texts.
func WriteText(out *Output) (Encoder, error) {
	return Encoder{Encode: func(d *sdk.Document) error {
		out.WarnIfFailed(d)
		out.Print(d.Text)
		if !strings.HasSuffix(d.Text, "\n") {
			out.Print("\n")
		}
		return nil
	}}, nil
}

package format

import (
	"errors"
	"io"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// eachLine decodes a format with a document on each line. parse returns nil for a line that holds none.
func eachLine(lines *lineReader, parse func(line string) (*sdk.Document, error)) decoder {
	return func() (*sdk.Document, error) {
		for {
			line, err := lines.next()
			if err != nil {
				if errors.Is(err, ErrTooLong) {
					return failed(lines.source.id(lines.number), err), nil
				}
				return nil, err
			}
			d, err := parse(line)
			if err != nil {
				if d == nil {
					d = new(sdk.Document)
				}
				d.Fail(lines.errorHere(err))
			}
			if d == nil {
				continue
			}
			if d.ID == "" {
				d.ID = lines.source.id(lines.number)
			}
			return d, nil
		}
	}
}

func readLines(s *source) (decoder, error) {
	lines, err := s.lines()
	var spare []sdk.Document
	return eachLine(lines, func(line string) (*sdk.Document, error) {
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

// only decodes a file that is one document.
func only(d *sdk.Document) decoder {
	return func() (*sdk.Document, error) {
		if d == nil {
			return nil, io.EOF
		}
		first := d
		d = nil
		return first, nil
	}
}

func readText(s *source) (decoder, error) {
	text, err := s.all()
	if errors.Is(err, ErrTooLong) {
		return only(failed(s.label, err)), nil
	}
	return only(&sdk.Document{ID: s.label, Text: text}), err
}

// oneLine keeps a text from breaking a format that gives it one line.
var oneLine = strings.NewReplacer("\r", " ", "\n", " ")

func writeLines(out *output) (encoder, error) {
	return encoder{encode: func(d *sdk.Document) error {
		out.warnIfFailed(d)
		out.print(oneLine.Replace(d.Text), "\n")
		return nil
	}}, nil
}

func writeText(out *output) (encoder, error) {
	return encoder{encode: func(d *sdk.Document) error {
		out.warnIfFailed(d)
		out.print(d.Text)
		if !strings.HasSuffix(d.Text, "\n") {
			out.print("\n")
		}
		return nil
	}}, nil
}

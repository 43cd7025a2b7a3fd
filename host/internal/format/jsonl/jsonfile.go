package jsonl

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// readJSONFile reads a .json file, whose documents may be indented, and may be the items of one array.
func readJSONFile(s *stream.Source) (stream.Decoder, error) {
	text, err := s.Text()
	if err != nil {
		return nil, err
	}
	limit := &io.LimitedReader{R: text, N: 8 * sdk.MaxDocumentBytes}
	buffered := bufio.NewReader(limit)
	values := json.NewDecoder(buffered)
	head, _ := buffered.Peek(buffered.Size()) // a fault comes again on reading
	inArray := strings.HasPrefix(strings.TrimLeft(string(head), Space), "[")
	if inArray {
		_, err = values.Token()
	}
	count := 0
	return func() (*sdk.Document, error) {
		count++
		limit.N = 8 * sdk.MaxDocumentBytes
		var raw json.RawMessage
		if inArray && !values.More() {
			if _, err := values.Token(); err == nil {
				inArray = false
			}
		}
		err := values.Decode(&raw)
		place := fmt.Sprintf("%s: document %d", s.Name, count)
		switch {
		case errors.Is(err, io.EOF) && !inArray && limit.N > 0:
			return nil, io.EOF
		case limit.N == 0:
			return nil, fmt.Errorf("%s: %w", place, stream.ErrTooLong)
		case err != nil:
			return nil, fmt.Errorf("%s: the JSON is broken or cut short; if the file has one document on each line, give --from jsonl", place)
		case !utf8.Valid(raw):
			return nil, fmt.Errorf("%s: %w", place, stream.ErrEncoding)
		}
		s.CountUndecoded(string(raw), func() string { return place })
		d, err := ParseIn(raw, s.In.Options.Offsets)
		if d = cmp.Or(d, new(sdk.Document)); err != nil {
			d.Fail(fmt.Errorf("%s: %w", place, err))
		}
		d.ID = cmp.Or(d.ID, s.ID(count))
		return d, nil
	}, err
}

package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/segmentio/asm/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// maxSkippedBytes bounds the search for the end of an oversize line, which a small gzip file can make endless.
const maxSkippedBytes = 2 << 30

// A LineReader yields the checked lines of a source, without their ends.
type LineReader struct {
	Source *Source
	text   io.Reader
	Number int // of the line last returned
	// TooLong is asked about a line of over sdk.MaxDocumentBytes as it grows.
	TooLong func(line []byte) bool

	Ready    string // whole lines, already checked, that come before unread
	buffer   []byte
	Unread   []byte // the tail of buffer
	searched int    // how much of unread holds no line end
	end      byte
	skipping bool // the rest of an oversize line is still to come
	faulty   bool // a line soon to come is not UTF-8
	err      error
}

// Lines returns a reader of the source's lines.
func (s *Source) Lines() (*LineReader, error) {
	text, err := s.Text()
	size := BufferBytes
	if s.Size >= 0 && !gzipped(s.Path) {
		size = int(min(s.Size+512, BufferBytes))
	}
	return &LineReader{
		Source: s, text: text, end: '\n', buffer: make([]byte, size),
		TooLong: func([]byte) bool { return true },
	}, err
}

// Next returns the next line, or io.EOF. After an error that wraps ErrTooLong, it can go on.
func (r *LineReader) Next() (string, error) {
	if r.skipping {
		if err := r.skip(); err != nil {
			return "", err
		}
	}
	for {
		if r.Ready != "" {
			end := strings.IndexByte(r.Ready, r.end)
			line := strings.TrimSuffix(r.Ready[:end], "\r")
			r.Ready = r.Ready[end+1:]
			r.Number++
			return line, nil
		}
		if i := bytes.IndexByte(r.Unread[r.searched:], r.end); i >= 0 {
			if r.takeMany() {
				continue
			}
			return r.take(r.searched+i, 1)
		}
		r.searched = len(r.Unread)
		// Only a file with no LF in sight ends its lines in CR, as Excel for Mac once did.
		if r.Number == 0 && r.end == '\n' && (r.err != nil || r.searched >= BufferBytes) &&
			bytes.IndexByte(r.Unread[:max(0, min(r.searched, BufferBytes)-1)], '\r') >= 0 {
			r.end, r.searched = '\r', 0
			continue
		}
		switch {
		case errors.Is(r.err, io.EOF) && len(r.Unread) > 0:
			return r.take(len(r.Unread), 0)
		case r.err != nil:
			return "", r.err
		case len(r.Unread) > sdk.MaxDocumentBytes+1 && r.TooLong(r.Unread):
			r.Number++
			r.skipping = true
			return "", r.ErrorHere(ErrTooLong)
		}
		r.fill()
	}
}

// takeMany copies and checks many short lines at once, which costs far less than one by one.
func (r *LineReader) takeMany() bool {
	if r.Source.Transcoded || r.faulty {
		return false
	}
	lines := r.Unread[:bytes.LastIndexByte(r.Unread[:min(len(r.Unread), 8<<10)], r.end)+1]
	if r.faulty = !utf8.Valid(lines); r.faulty || len(lines) == 0 {
		return false
	}
	r.Ready, r.Unread, r.searched = string(lines), r.Unread[len(lines):], 0
	return true
}

func (r *LineReader) take(length, endLength int) (string, error) {
	raw := r.Unread[:length]
	r.Unread, r.searched = r.Unread[length+endLength:], 0
	r.Number++
	if length > 0 && raw[length-1] == '\r' {
		raw = raw[:length-1]
	}
	if len(raw) > sdk.MaxDocumentBytes && r.TooLong(raw) {
		return "", r.ErrorHere(ErrTooLong)
	}
	line := string(raw)
	return line, r.Source.Check(line, r.Number)
}

func (r *LineReader) fill() {
	held := len(r.Unread)
	switch {
	case held == len(r.buffer):
		r.buffer = slices.Grow(r.buffer, held)[:2*held]
	case cap(r.Unread) < cap(r.buffer):
		copy(r.buffer, r.Unread)
	}
	n, err := r.text.Read(r.buffer[held:min(len(r.buffer), held+1<<20)])
	r.Unread, r.err = r.buffer[:held+n], err
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = r.Source.ReadError(err)
	}
}

func (r *LineReader) skip() error {
	r.skipping, r.searched = false, 0
	for skipped := int64(0); skipped < maxSkippedBytes; r.fill() {
		if i := bytes.IndexByte(r.Unread, r.end); i >= 0 {
			r.Unread = r.Unread[i+1:]
			return nil
		}
		skipped += int64(len(r.Unread))
		r.Unread = r.buffer[:0]
		if r.err != nil {
			return r.err
		}
	}
	return r.ErrorHere(fmt.Errorf("the line runs on for over 2 GiB, so the rest of the file was not read: %v", ErrTooLong)) //nolint:errorlint // ErrTooLong would mean that reading can go on
}

// ErrorHere puts the place of the line last read before err.
func (r *LineReader) ErrorHere(err error) error { return r.Source.ErrorAt(r.Number, err) }

// Blank reports whether text is empty or all white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

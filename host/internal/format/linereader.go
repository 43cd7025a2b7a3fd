package format

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/segmentio/asm/utf8"
)

// maxSkippedBytes bounds the search for the end of an oversize line, which a small gzip file can make endless.
const maxSkippedBytes = 2 << 30

// A lineReader yields the checked lines of a source, without their ends.
type lineReader struct {
	source *source
	text   io.Reader
	number int // of the line last returned
	// tooLong is asked about a line of over MaxDocumentBytes as it grows.
	tooLong func(line []byte) bool

	ready    string // whole lines, already checked, that come before unread
	buffer   []byte
	unread   []byte // the tail of buffer
	searched int    // how much of unread holds no line end
	end      byte
	skipping bool // the rest of an oversize line is still to come
	faulty   bool // a line soon to come is not UTF-8
	err      error
}

func (s *source) lines() (*lineReader, error) {
	text, err := s.text()
	size := bufferBytes
	if s.size >= 0 && !gzipped(s.path) {
		size = int(min(s.size+512, bufferBytes))
	}
	return &lineReader{
		source: s, text: text, end: '\n', buffer: make([]byte, size),
		tooLong: func([]byte) bool { return true },
	}, err
}

// next returns the next line, or io.EOF. After an error that wraps ErrTooLong, it can go on.
func (r *lineReader) next() (string, error) {
	if r.skipping {
		if err := r.skip(); err != nil {
			return "", err
		}
	}
	for {
		if r.ready != "" {
			end := strings.IndexByte(r.ready, r.end)
			line := strings.TrimSuffix(r.ready[:end], "\r")
			r.ready = r.ready[end+1:]
			r.number++
			return line, nil
		}
		if i := bytes.IndexByte(r.unread[r.searched:], r.end); i >= 0 {
			if r.takeMany() {
				continue
			}
			return r.take(r.searched+i, 1)
		}
		r.searched = len(r.unread)
		// Only a file with no LF in sight ends its lines in CR, as Excel for Mac once did.
		if r.number == 0 && r.end == '\n' && (r.err != nil || r.searched >= bufferBytes) &&
			bytes.IndexByte(r.unread[:max(0, min(r.searched, bufferBytes)-1)], '\r') >= 0 {
			r.end, r.searched = '\r', 0
			continue
		}
		switch {
		case errors.Is(r.err, io.EOF) && len(r.unread) > 0:
			return r.take(len(r.unread), 0)
		case r.err != nil:
			return "", r.err
		case len(r.unread) > MaxDocumentBytes+1 && r.tooLong(r.unread):
			r.number++
			r.skipping = true
			return "", r.errorHere(ErrTooLong)
		}
		r.fill()
	}
}

// takeMany copies and checks many short lines at once, which costs far less than one by one.
func (r *lineReader) takeMany() bool {
	if r.source.transcoded || r.faulty {
		return false
	}
	lines := r.unread[:bytes.LastIndexByte(r.unread[:min(len(r.unread), 8<<10)], r.end)+1]
	if r.faulty = !utf8.Valid(lines); r.faulty || len(lines) == 0 {
		return false
	}
	r.ready, r.unread, r.searched = string(lines), r.unread[len(lines):], 0
	return true
}

func (r *lineReader) take(length, endLength int) (string, error) {
	raw := r.unread[:length]
	r.unread, r.searched = r.unread[length+endLength:], 0
	r.number++
	if length > 0 && raw[length-1] == '\r' {
		raw = raw[:length-1]
	}
	if len(raw) > MaxDocumentBytes && r.tooLong(raw) {
		return "", r.errorHere(ErrTooLong)
	}
	line := string(raw)
	return line, r.source.check(line, r.number)
}

func (r *lineReader) fill() {
	held := len(r.unread)
	switch {
	case held == len(r.buffer):
		r.buffer = slices.Grow(r.buffer, held)[:2*held]
	case cap(r.unread) < cap(r.buffer):
		copy(r.buffer, r.unread)
	}
	n, err := r.text.Read(r.buffer[held:min(len(r.buffer), held+1<<20)])
	r.unread, r.err = r.buffer[:held+n], err
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = r.source.readError(err)
	}
}

func (r *lineReader) skip() error {
	r.skipping, r.searched = false, 0
	for skipped := int64(0); skipped < maxSkippedBytes; r.fill() {
		if i := bytes.IndexByte(r.unread, r.end); i >= 0 {
			r.unread = r.unread[i+1:]
			return nil
		}
		skipped += int64(len(r.unread))
		r.unread = r.buffer[:0]
		if r.err != nil {
			return r.err
		}
	}
	return r.errorHere(errors.New("the line runs on for over 2 GiB, and the limit for a document is 8 MiB; the rest of the file was not read"))
}

func (r *lineReader) errorHere(err error) error { return r.source.errorAt(r.number, err) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

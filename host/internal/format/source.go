package format

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

const bufferBytes = 64 << 10

// A source is one file of an input.
type source struct {
	in       *Input
	path     string // "" for standard input
	name     string // in messages
	label    string // in ids
	size     int64  // -1 if unknown
	format   *format
	inFolder bool

	file               atomic.Pointer[os.File] // Close may come while a read waits
	bytes              *bufio.Reader           // unpacked, but not decoded
	before             int64                   // how much of the input came before this file
	packed, transcoded bool
}

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count.Add(int64(n))
	return n, err
}

func (s *source) open() error {
	r := s.in.options.Stdin
	if s.path != "" {
		file, err := os.Open(s.path)
		if err != nil {
			return fileError(s.path, err)
		}
		s.file.Store(file)
		r = file
	} else if r == nil {
		r = os.Stdin
	}
	s.before = s.in.done.Load()
	s.bytes = bufio.NewReader(countingReader{r, &s.in.done})
	head, err := s.head()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(s.bytes)
		if err != nil {
			return s.readError(err)
		}
		s.bytes, s.packed = bufio.NewReader(unpacked), true
	}
	return nil
}

// tooMuchMarkup reports whether size bytes are too many for one document with its annotations. They
// may be many times as long as its text, but real ones do not pack into a hundredth of their size.
func (s *source) tooMuchMarkup(size int) bool {
	return size > 96*MaxDocumentBytes || size > 4*MaxDocumentBytes && s.packed && int64(size) > 100*(s.in.done.Load()-s.before)
}

// head returns the first bytes, as many as have arrived.
func (s *source) head() ([]byte, error) {
	if _, err := s.bytes.Peek(1); errors.Is(err, io.EOF) {
		// A terminal reports its end only once.
		s.bytes.Reset(strings.NewReader(""))
	} else if err != nil {
		return nil, s.readError(err)
	}
	return s.bytes.Peek(s.bytes.Buffered())
}

func (s *source) close() {
	if file := s.file.Swap(nil); file != nil {
		file.Close()
	}
}

func (s *source) readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		return fmt.Errorf("%s: the gzip data is cut short or damaged; copy or compress the file again", s.name)
	}
	return fileError(s.name, err)
}

// text returns the decoded file. What is read from it must go through check.
func (s *source) text() (io.Reader, error) {
	head, err := s.head()
	if err != nil {
		return nil, err
	}
	if kind := table.Foreign(head); kind != "" {
		return nil, fmt.Errorf("%s: this is %s, which cannot be read as %s; save it as UTF-8 text, CSV or xlsx, with that extension", s.name, kind, s.formatName())
	}
	var text io.Reader
	text, s.transcoded = s.in.encoding.Decode(s.bytes)
	return text, nil
}

func (s *source) formatName() string {
	if s.format == nil || s.format.name == "lines" {
		return "text"
	}
	return s.format.name
}

// check refuses text, which starts at that line, unless it is UTF-8, and counts what could not be decoded.
func (s *source) check(text string, line int) error {
	s.countUndecoded(text, func() string { return s.place(line) })
	if s.transcoded || utf8.ValidString(text) {
		return nil
	}
	for part := range strings.Lines(text) {
		if !utf8.ValidString(part) {
			break
		}
		line++
	}
	return s.errorAt(line, errEncoding)
}

func (s *source) countUndecoded(text string, place func() string) {
	if s.transcoded && strings.Contains(text, "\uFFFD") {
		s.in.note(undecodedNote, strings.Count(text, "\uFFFD"), place())
	}
}

const (
	undecodedNote  = "characters that could not be decoded and became U+FFFD"
	encodingAdvice = "name the file's encoding with --encoding, such as --encoding cp932 (Shift_JIS, as Excel saves it) or --encoding euc-jp"
)

var errEncoding = fmt.Errorf("%w; %s", table.ErrEncoding, encodingAdvice)

// all returns the whole text, or ErrTooLong.
func (s *source) all() (string, error) {
	r, err := s.text()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(r, MaxDocumentBytes+1)); err != nil {
		return "", s.readError(err)
	}
	if text.Len() > MaxDocumentBytes {
		return "", fmt.Errorf("%s: %w", s.name, ErrTooLong)
	}
	return text.String(), s.check(text.String(), 1)
}

func (s *source) place(line int) string { return s.name + ":" + strconv.Itoa(line) }

func (s *source) errorAt(line int, err error) error { return fmt.Errorf("%s: %w", s.place(line), err) }

// id names a document that has no id by its number, and by its file too where there are several.
func (s *source) id(number int) string {
	if len(s.in.sources) == 1 {
		return strconv.Itoa(number)
	}
	return s.label + ":" + strconv.Itoa(number)
}

// failed returns a document that stands for one that could not be read.
func failed(id string, reason error) *sdk.Document {
	return &sdk.Document{ID: id, Error: reason.Error()}
}

package stream

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// BufferBytes is how much is read or written at a time.
const BufferBytes = 64 << 10

// A Source is one file of an input.
type Source struct {
	In       *Reading
	Path     string // "" for standard input
	Name     string // in messages
	Label    string // in ids
	Size     int64  // -1 if unknown
	Format   *Format
	InFolder bool

	File               atomic.Pointer[os.File] // Close may come while a read waits
	Bytes              *bufio.Reader           // unpacked, but not decoded
	before             int64                   // how much of the input came before this file
	Packed, Transcoded bool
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

// Open opens the file, and unpacks it if it is gzip.
func (s *Source) Open() error {
	r := s.In.Options.Stdin
	if s.Path != "" {
		file, err := os.Open(s.Path)
		if err != nil {
			return FileError(s.Path, err)
		}
		s.File.Store(file)
		r = file
	} else if r == nil {
		r = os.Stdin
	}
	s.before = s.In.Done.Load()
	s.Bytes = bufio.NewReader(countingReader{r, &s.In.Done})
	head, err := s.Head()
	if err != nil {
		return err
	}
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(s.Bytes)
		if err != nil {
			return s.ReadError(err)
		}
		s.Bytes, s.Packed = bufio.NewReader(unpacked), true
	}
	return nil
}

// TooMuchMarkup reports whether size bytes are too many for one document with its annotations. They
// may be many times as long as its text, but real ones do not pack into a hundredth of their size.
func (s *Source) TooMuchMarkup(size int) bool {
	return size > 96*sdk.MaxDocumentBytes || size > 4*sdk.MaxDocumentBytes && s.Packed && int64(size) > 100*(s.In.Done.Load()-s.before)
}

// Head returns the first bytes, as many as have arrived.
func (s *Source) Head() ([]byte, error) {
	if _, err := s.Bytes.Peek(1); errors.Is(err, io.EOF) {
		// A terminal reports its end only once.
		s.Bytes.Reset(strings.NewReader(""))
	} else if err != nil {
		return nil, s.ReadError(err)
	}
	return s.Bytes.Peek(s.Bytes.Buffered())
}

// Close closes the file. Any goroutine may call it.
func (s *Source) Close() {
	if file := s.File.Swap(nil); file != nil {
		file.Close()
	}
}

// ReadError words an error that came from reading the source.
func (s *Source) ReadError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		return fmt.Errorf("%s: the gzip data is cut short or damaged; copy or compress the file again", s.Name)
	}
	return FileError(s.Name, err)
}

// Text returns the decoded file. What is read from it must go through check.
func (s *Source) Text() (io.Reader, error) {
	head, err := s.Head()
	if err != nil {
		return nil, err
	}
	if kind := table.Foreign(head); kind != "" {
		return nil, fmt.Errorf("%s: this is %s, which cannot be read as %s; save it as UTF-8 text, CSV or xlsx, with that extension", s.Name, kind, s.formatName())
	}
	var text io.Reader
	text, s.Transcoded = s.In.Encoding.Decode(s.Bytes)
	return text, nil
}

func (s *Source) formatName() string {
	if s.Format == nil || s.Format.Name == "lines" {
		return "text"
	}
	return s.Format.Name
}

// Check refuses text, which starts at that line, unless it is UTF-8, and counts what could not be decoded.
func (s *Source) Check(text string, line int) error {
	s.CountUndecoded(text, func() string { return s.Place(line) })
	if s.Transcoded || utf8.ValidString(text) {
		return nil
	}
	for part := range strings.Lines(text) {
		if !utf8.ValidString(part) {
			break
		}
		line++
	}
	return s.ErrorAt(line, ErrEncoding)
}

// CountUndecoded notes the characters of text that its encoding lacks.
func (s *Source) CountUndecoded(text string, place func() string) {
	if s.Transcoded && strings.Contains(text, "\uFFFD") {
		s.In.Damaged = true
		s.In.Note(UndecodedNote, strings.Count(text, "\uFFFD"), place())
	}
}

// What every reader says about encodings.
const (
	UndecodedNote  = "characters that could not be decoded and became U+FFFD"
	EncodingAdvice = "name the file's encoding with --encoding, such as --encoding cp932 (Shift_JIS, as Excel saves it) or --encoding euc-jp"
)

// ErrEncoding is the error for text that is not UTF-8, with advice.
var ErrEncoding = fmt.Errorf("%w; %s", table.ErrEncoding, EncodingAdvice)

// All returns the whole text, or ErrTooLong.
func (s *Source) All() (string, error) {
	r, err := s.Text()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(r, sdk.MaxDocumentBytes+1)); err != nil {
		return "", s.ReadError(err)
	}
	if text.Len() > sdk.MaxDocumentBytes {
		return "", fmt.Errorf("%s: %w", s.Name, ErrTooLong)
	}
	return text.String(), s.Check(text.String(), 1)
}

// Place names a line of the source.
func (s *Source) Place(line int) string { return s.Name + ":" + strconv.Itoa(line) }

// ErrorAt puts the place of a line before err.
func (s *Source) ErrorAt(line int, err error) error { return fmt.Errorf("%s: %w", s.Place(line), err) }

// ID names a document that has no id by its number, and by its file too where there are several.
func (s *Source) ID(number int) string {
	if !s.In.Numbered.Load() {
		s.In.Numbered.Store(true)
	}
	return s.Number(number)
}

// Number is like ID, for a source whose other documents have ids.
func (s *Source) Number(number int) string {
	if !s.In.Several {
		return strconv.Itoa(number)
	}
	return s.Label + ":" + strconv.Itoa(number)
}

// Failed returns a document that stands for one that could not be read.
func Failed(id string, reason error) *sdk.Document {
	return &sdk.Document{ID: id, Error: reason.Error()}
}

// FileError words an error of the file system, naming the path once.
func FileError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file or folder; check the name and the current folder", path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding is wrapped by the error for bytes that are not UTF-8, so that a
// caller can name its own flag or option for the encoding.
var ErrEncoding = errors.New("not valid UTF-8")

// An Encoding turns a file's bytes into text. The zero Encoding is UTF-8.
type Encoding struct{ named encoding.Encoding }

// LookupEncoding returns the encoding of that name, such as "cp932" or "euc-jp". "" is UTF-8.
func LookupEncoding(name string) (Encoding, error) {
	label := strings.ToLower(name)
	switch strings.NewReplacer("-", "", "_", "").Replace(label) {
	case "", "utf8", "utf8sig":
		return Encoding{}, nil
	case "cp932", "windows932":
		label = "shift_jis"
	case "eucjp":
		label = "euc-jp"
	case "utf16":
		label = "utf-16"
	}
	named, err := htmlindex.Get(label)
	if err != nil {
		return Encoding{}, fmt.Errorf("unknown encoding %q; use utf-8, cp932, euc-jp, iso-2022-jp, utf-16le or utf-16be", name)
	}
	return Encoding{named}, nil
}

// Decode returns the text of r without its byte order mark, which overrides e. Where
// r is taken for UTF-8 its bytes pass unchecked, so the caller can check them and name
// the line; otherwise, what cannot be decoded becomes U+FFFD and transcoded is true.
// It waits for no more than the first character.
func (e Encoding) Decode(r *bufio.Reader) (text io.Reader, transcoded bool) {
	var decoder transform.Transformer = transform.Nop
	if e.named != nil {
		decoder = e.named.NewDecoder()
	}
	// BOMOverride waits for three bytes, which a short first line may never bring.
	if first, _ := r.Peek(1); len(first) == 1 && first[0] >= 0xEF {
		mark, _ := r.Peek(3)
		utf16 := bytes.HasPrefix(mark, []byte("\xFE\xFF")) || bytes.HasPrefix(mark, []byte("\xFF\xFE"))
		transcoded = utf16 || e.named != nil && !bytes.Equal(mark, []byte("\uFEFF"))
		return transform.NewReader(r, unicode.BOMOverride(decoder)), transcoded
	}
	if e.named == nil {
		return r, false
	}
	return transform.NewReader(r, decoder), true
}

// Foreign names the kind of file that starts with head, such as "a PDF file",
// where that kind holds no plain text. Otherwise it returns "".
func Foreign(head []byte) string {
	for _, kind := range []struct{ magic, name string }{
		{"%PDF-1.", "a PDF file"},
		{"%PDF-2.", "a PDF file"},
		{"PK\x03\x04", "a zip archive, such as a Word (docx) or Excel (xlsx) file"},
		{"\xD0\xCF\x11\xE0", "an old Office file (xls, doc) or one locked with a password"},
		{`{\rtf1`, "an RTF file"},
		{"\x89PNG", "a PNG image"},
		{"\xFF\xD8\xFF", "a JPEG image"},
		{"\xFD7zXZ", "an xz archive"},
		{"\x28\xB5\x2F\xFD", "a Zstandard archive"},
		{"\xFF\xFE\x00\x00", "UTF-32 text"},
	} {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return kind.name
		}
	}
	return ""
}

package jsonl

import (
	"errors"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A Value is the source of one value that json.Valid has passed, with no space
// around it. Walking it keeps the order of keys and copies nothing.
type Value string

// Space holds the characters that JSON takes for white space.
const Space = " \t\r\n"

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v[0] == '{' }

func (v Value) isArray() bool { return v[0] == '[' }

func (v Value) isString() bool { return v[0] == '"' }

func (v Value) isNumber() bool { return v[0] == '-' || '0' <= v[0] && v[0] <= '9' }

// cutJSON splits off the first value of s, skipping the separators before it. It returns "" at a closing bracket.
func cutJSON(s string) (Value, string) {
	for s[0] <= ' ' || s[0] == ',' || s[0] == ':' {
		s = s[1:]
	}
	depth := 0
	for i := 0; ; i++ {
		switch s[i] {
		case '"':
			for i++; s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
			if depth == 0 {
				return Value(s[:i+1]), s[i+1:]
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return Value(s[:i]), s[i:]
			}
			if depth--; depth == 0 {
				return Value(s[:i+1]), s[i+1:]
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return Value(s[:i]), s[i:]
			}
		}
	}
}

// items yields the values of an array.
func (v Value) items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		item, rest := cutJSON(string(v[1:]))
		for item != "" && yield(item) {
			item, rest = cutJSON(rest)
		}
	}
}

// Members yields the keys and values of an object.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		var value Value
		for key, rest := cutJSON(string(v[1:])); key != ""; key, rest = cutJSON(rest) {
			value, rest = cutJSON(rest)
			if !yield(key.Unquote(), value) {
				return
			}
		}
	}
}

// Unquote returns the text of a string.
func (v Value) Unquote() string {
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1])
	}
	var text strings.Builder
	text.Grow(len(v))
	for rest := string(v[1 : len(v)-1]); ; {
		plain, escape, found := strings.Cut(rest, `\`)
		if text.WriteString(plain); !found {
			return text.String()
		}
		if escape[0] != 'u' {
			text.WriteByte("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[0])])
			rest = escape[1:]
			continue
		}
		r := HexRune(escape[1:5])
		if rest = escape[5:]; strings.HasPrefix(rest, `\u`) && utf16.IsSurrogate(r) {
			if pair := utf16.DecodeRune(r, HexRune(rest[2:6])); pair != utf8.RuneError {
				r, rest = pair, rest[6:]
			}
		}
		text.WriteRune(r)
	}
}

// HexRune returns the character that four hexadecimal digits stand for.
func HexRune(digits string) rune {
	r, _ := strconv.ParseUint(digits, 16, 16)
	return rune(r)
}

// text is like unquote, but refuses other values, and half of a surrogate pair, which would silently become U+FFFD.
func (v Value) text() (string, error) {
	if !v.isString() {
		return "", errors.New("must be a string")
	}
	text := v.Unquote()
	if len(text) != len(v)-2 && strings.Contains(text, "\uFFFD") {
		source := strings.ToLower(string(v))
		if strings.Count(text, "\uFFFD") > strings.Count(source, "\uFFFD")+strings.Count(source, `\ufffd`) {
			return "", errors.New(`has half of a surrogate pair (\uD800 to \uDFFF), as when an emoji is cut in two`)
		}
	}
	return text, nil
}

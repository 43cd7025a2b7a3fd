package jsonl

import (
	"errors"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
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

// Members yields the keys and values of an object, or the values of an array with "" for each key.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		gjson.Parse(string(v)).ForEach(func(key, value gjson.Result) bool { return yield(key.Str, Value(value.Raw)) })
	}
}

// Unquote returns the text of a string.
func (v Value) Unquote() string { return gjson.Parse(string(v)).Str }

// text is like Unquote, but refuses other values, and half of a surrogate pair, which would silently become U+FFFD.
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

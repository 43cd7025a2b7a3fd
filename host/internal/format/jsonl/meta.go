package jsonl

import (
	"encoding/json"
	"fmt"
)

// MetaValue returns v as a meta value: a string, or else a json.RawMessage.
func MetaValue(v Value) any {
	if v.isString() {
		return v.Unquote()
	}
	return json.RawMessage(v)
}

// A TopLevel is a meta value that stood beside "text" in its JSON document, and goes back there.
type TopLevel struct{ json.RawMessage }

// FieldText returns a meta value as text.
func FieldText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case TopLevel:
		return FieldText(MetaValue(Value(v.RawMessage)))
	case json.RawMessage:
		if string(v) == "null" {
			return ""
		}
		return string(v)
	}
	return fmt.Sprint(value)
}

// A Date is a meta value from a workbook's date cell, spelt as in [table.Date].
type Date string

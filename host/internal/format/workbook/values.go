package workbook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// In this file an attribute's value is nil if it is absent, or else a string, a float64, a bool or a []string.

func valueOf(s sdk.Span, a sdk.Attribute) any {
	switch number, isNumber := s.Number(a.Name); {
	case a.Type == sdk.String && s.String(a.Name) != "":
		return s.String(a.Name)
	case a.Type == sdk.List && s.List(a.Name) != nil:
		return s.List(a.Name)
	case a.Type == sdk.Bool && isNumber:
		return number != 0
	case isNumber:
		return number
	}
	return nil
}

func setValue(s sdk.Span, name string, value any) {
	switch v := value.(type) {
	case string:
		s.SetString(name, v)
	case float64:
		s.SetNumber(name, v)
	case bool:
		s.SetBool(name, v)
	case []string:
		s.SetList(name, v)
	}
}

// valueText returns a value as its cell has it.
func valueText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return string(jsonl.AppendNumber(nil, v))
	case []string:
		return strings.Join(v, display.ListSeparator)
	}
	return fmt.Sprint(value)
}

// valueFromJSON returns what encoding/json made of a value as one of type t, and whether it is one.
func valueFromJSON(decoded any, t sdk.Type) (any, bool) {
	switch v := decoded.(type) {
	case nil:
		return nil, true
	case string:
		return v, t == sdk.String
	case float64:
		return v, t == sdk.Number
	case bool:
		return v, t == sdk.Bool
	case []any:
		list := make([]string, len(v))
		for i, item := range v {
			list[i] = fmt.Sprint(item)
		}
		return list, t == sdk.List
	}
	return nil, false
}

// splitItems returns the items that a cell lists.
func splitItems(cell string) (items []string) {
	for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ';' || r == '；' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// parseValue reads a cell as people type it. An empty label is the usual one, if the schema lists all that there are.
func parseValue(cell string, a sdk.Attribute, schema *sdk.Schema) (any, error) {
	cell = strings.TrimSpace(cell)
	switch {
	case cell == "" && a.Name == schema.Label && isClosed(schema, a.Name) && a.Type == sdk.String:
		return schema.Values[a.Name][0], nil
	case cell == "":
		return nil, nil
	case a.Type == sdk.String:
		return listedValue(cell, a.Name, schema)
	case a.Type == sdk.List:
		items := splitItems(cell)
		for i, item := range items {
			var err error
			if items[i], err = listedValue(item, a.Name, schema); err != nil {
				return nil, err
			}
		}
		return items, nil
	case a.Type == sdk.Bool:
		if value, err := strconv.ParseBool(table.Fold(cell)); err == nil {
			return value, nil
		}
		return nil, fmt.Errorf("the %s must be TRUE or FALSE", a.Name)
	}
	if number, err := strconv.ParseFloat(norm.NFKC.String(cell), 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
		return number, nil
	}
	return nil, fmt.Errorf("the %s must be a number, with no unit or comma", a.Name)
}

func isClosed(schema *sdk.Schema, attribute string) bool {
	return len(schema.Values[attribute]) > 0 && !slices.Contains(schema.Open, attribute)
}

// listedValue returns the value that was typed, in any width or letter case, by its own name or by a title or synonym.
func listedValue(typed, attribute string, schema *sdk.Schema) (string, error) {
	values := schema.Values[attribute]
	if len(values) == 0 || slices.Contains(values, typed) {
		return typed, nil
	}
	folded := norm.NFKC.String(typed)
	isTyped := func(word string) bool { return strings.EqualFold(norm.NFKC.String(word), folded) }
	if at := slices.IndexFunc(values, isTyped); at >= 0 {
		return values[at], nil
	}
	for _, value := range values {
		words := slices.Clone(schema.Synonyms[attribute+"="+value])
		for language := range schema.Titles {
			words = append(words, schema.ValueTitle(language, attribute, value))
		}
		if slices.ContainsFunc(words, isTyped) {
			return value, nil
		}
	}
	if !isClosed(schema, attribute) {
		return typed, nil
	}
	return "", fmt.Errorf("the %s must be one of %s", attribute, strings.Join(values, ", "))
}

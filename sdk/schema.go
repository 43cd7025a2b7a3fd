package sdk

import (
	"fmt"
	"maps"
	"slices"
)

// A Kind says how the spans of a layer relate to the text and to each other.
type Kind string

// The kinds of layer.
const (
	// Spans mark some parts of the text, as names or findings do. It is the zero Kind.
	Spans Kind = ""
	// A Partition cuts the whole text into pieces, such as sentences or words.
	Partition Kind = "partition"
	// A Tree is a partition in which each span links to its head, unless it is a root.
	Tree Kind = "tree"
	// Frames are spans whose links fill slots, one for each role, as a predicate's arguments do.
	Frames Kind = "frames"
)

// Words stands for a span's own text where a [Counting] names attributes.
const Words = "text"

// Keys of [Schema.Titles] that are no name in the layer.
const (
	// TitleSubjects says whom documents are about, such as "Patients".
	TitleSubjects = "#per"
	// TitleCaution is a sentence to show wherever the layer is counted.
	TitleCaution = "#caution"
)

// A Schema says what a layer means. From it the host shows, counts, scores and corrects the layer.
// Every field is optional, and may name an attribute or role that some layers of the spec lack.
// Layers share their schema, so it must not change once it is in use.
type Schema struct {
	Kind Kind `json:"kind,omitempty"`
	// Label is the string attribute that says what a span is. It colours the span and is scored with it.
	Label string `json:"label,omitempty"`
	// Values lists the values that an attribute may take, the usual one first. Any other attribute is free.
	Values map[string][]string `json:"values,omitempty"`
	// Open lists the attributes whose Values are only those known so far, as a model's labels are. People may type others.
	Open []string `json:"open,omitempty"`
	// Synonyms gives, for "attribute=value", the words besides its titles that people may type for that value.
	Synonyms map[string][]string `json:"synonyms,omitempty"`
	// Evidence lists the attributes that tell how the model decided, such as a score. They are not scored or corrected.
	Evidence []string `json:"evidence,omitempty"`
	// Codes lists the attributes that hold a code of what a span names. People see and search them beside the name.
	Codes []string `json:"codes,omitempty"`
	// Targets gives, for a link role, the layer whose spans its links point to.
	Targets map[string]string `json:"targets,omitempty"`
	Count   Counting          `json:"count,omitzero"`
	// Primary makes this the layer that a table or report shows, though a later step makes another.
	Primary bool `json:"primary,omitempty"`
	// Columns lists the attributes and roles that a table of the layer always has, in that order, before any others.
	Columns []string `json:"columns,omitempty"`
	// Parts is for a layer whose spans may name several things at once, as 悪心・嘔吐 does. The first is the names.
	// A table has a row for each name.
	Parts []Part `json:"parts,omitempty"`
	// Titles gives, for a language such as "ja" or "en", the words that people see in place of
	// the layer's name, an attribute's or role's name, or a value, whose key is "attribute=value".
	// It may also have [TitleSubjects] and [TitleCaution].
	Titles map[string]map[string]string `json:"titles,omitempty"`
}

// A Part is something that each name of a span has, such as its code.
type Part struct {
	// One is the attribute that holds it where the span has a single name, and its column in a table.
	// The first part has no such attribute: a single name is the span's words.
	One string `json:"one"`
	// Each is the list attribute with an item for each of several names. If One is a list, an item joins its values with "; ".
	Each string `json:"each"`
}

// A Counting says which spans of a layer are counted, and under which names.
type Counting struct {
	// By lists attributes, or [Words]. A span counts under the first that it has, and under each item of a list.
	// With none, it counts under its label, or else under the name of its layer.
	By []string `json:"by,omitempty"`
	// Beside lists attributes that tell apart spans of one name, as a label does a place from a person.
	Beside []string `json:"beside,omitempty"`
	// Where lists, for an attribute, the values of the spans that count by default. A span without the attribute counts.
	Where map[string][]string `json:"where,omitempty"`
	// Unless lists, for an attribute, the values of the spans that do not count by default.
	Unless map[string][]string `json:"unless,omitempty"`
	// With names another layer. When that is counted, so are the spans of this one that have the first attribute of its By.
	With string `json:"with,omitempty"`
}

// Title returns the words that people of a language see for a name, or the name itself.
func (s *Schema) Title(language, name string) string {
	if title, ok := s.Titles[language][name]; ok {
		return title
	}
	return name
}

// ValueTitle returns the words that people of a language see for an attribute's value, or the value itself.
func (s *Schema) ValueTitle(language, attribute, value string) string {
	if title, ok := s.Titles[language][attribute+"="+value]; ok {
		return title
	}
	return value
}

// validate reports a kind that is unknown, or a use of one of the spec's attributes that its type does not allow.
func (s *Schema) validate(spec LayerSpec) error {
	if !slices.Contains([]Kind{Spans, Partition, Tree, Frames}, s.Kind) {
		return fmt.Errorf("layer %q is of the unknown kind %q", spec.Name, s.Kind)
	}
	if a, ok := spec.Attribute(s.Label); ok && a.Type != String {
		return fmt.Errorf("the label %q of layer %q is a %s, and must be a string", a.Name, spec.Name, a.Type)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		if a, ok := spec.Attribute(name); ok && a.Type != String && a.Type != List {
			return fmt.Errorf("attribute %q of layer %q is a %s, so it cannot have a list of values", name, spec.Name, a.Type)
		}
	}
	for _, part := range s.Parts {
		if a, ok := spec.Attribute(part.Each); ok && a.Type != List {
			return fmt.Errorf("attribute %q of layer %q is a %s, so it cannot have an item for each name", a.Name, spec.Name, a.Type)
		}
	}
	return nil
}

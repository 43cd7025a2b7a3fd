package sdk

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An OptionType is the type of an option's value.
type OptionType string

// The types of options.
const (
	OptionString OptionType = "string"
	OptionInt    OptionType = "int"
	OptionFloat  OptionType = "float"
	OptionBool   OptionType = "bool"
	// OptionPath is a file or folder. The host makes it absolute and checks that it exists.
	OptionPath OptionType = "path"
)

// An Option is a setting of a plugin. The host derives its checks, its help and the
// pipeline schema from this one declaration.
type Option struct {
	Name string
	Type OptionType
	// Default is written as a user would write the value.
	Default string
	Help    string
	// Choices, if not empty, lists the only values allowed.
	Choices []string
	// Min and Max, where not nil, bound a number, themselves included.
	Min, Max *float64
}

// Values holds the options that a user set, by name, as text that passed [Option.Check].
type Values map[string]string

// Check reports why text is no value of the option.
func (o Option) Check(text string) error {
	if len(o.Choices) > 0 && !slices.Contains(o.Choices, text) {
		return fmt.Errorf("must be one of %s", strings.Join(o.Choices, ", "))
	}
	switch o.Type {
	case OptionBool:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return errors.New("must be true or false")
		}
	case OptionInt:
		n, err := strconv.Atoi(text)
		if err != nil {
			return errors.New("must be a whole number")
		}
		return o.checkBounds(float64(n))
	case OptionFloat:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return errors.New("must be a number")
		}
		return o.checkBounds(x)
	case OptionString, OptionPath:
	default:
		return fmt.Errorf("has the unknown type %q", o.Type)
	}
	return nil
}

func (o Option) checkBounds(x float64) error {
	if o.Min != nil && x < *o.Min {
		return fmt.Errorf("must be at least %v", *o.Min)
	}
	if o.Max != nil && x > *o.Max {
		return fmt.Errorf("must be at most %v", *o.Max)
	}
	return nil
}

// A TypedOption declares an option and reads its value:
//
//	var tags = sdk.BoolOption("tags", true, "give each word its part of speech")
//
// tags.Option goes into the Description, and tags.Get(config.Options) is the value.
type TypedOption[T any] struct {
	Option
	parse func(string) (T, error)
}

// Get returns the option's value, or its default. It panics with a [Misuse] on a
// value that would not pass Check, which the host never sends.
func (o TypedOption[T]) Get(values Values) T {
	text, ok := values[o.Name]
	if !ok {
		text = o.Default
	}
	value, err := o.parse(text)
	if err != nil {
		panic(Misuse(fmt.Sprintf("option %q is not a %s", o.Name, o.Type)))
	}
	return value
}

// AtLeast returns a number option with a lower bound.
func (o TypedOption[T]) AtLeast(least float64) TypedOption[T] {
	o.Min = &least
	return o
}

// AtMost returns a number option with an upper bound.
func (o TypedOption[T]) AtMost(most float64) TypedOption[T] {
	o.Max = &most
	return o
}

func asIs(text string) (string, error) { return text, nil }

// StringOption declares an option that takes any text.
func StringOption(name, byDefault, help string) TypedOption[string] {
	return TypedOption[string]{Option{Name: name, Type: OptionString, Default: byDefault, Help: help}, asIs}
}

// ChoiceOption declares an option that takes one of the choices, by default the first.
func ChoiceOption(name string, choices []string, help string) TypedOption[string] {
	o := StringOption(name, choices[0], help)
	o.Choices = choices
	return o
}

// PathOption declares an option that names a file or folder, by default none ("").
func PathOption(name, help string) TypedOption[string] {
	return TypedOption[string]{Option{Name: name, Type: OptionPath, Help: help}, asIs}
}

// IntOption declares an option that takes a whole number.
func IntOption(name string, byDefault int, help string) TypedOption[int] {
	return TypedOption[int]{Option{Name: name, Type: OptionInt, Default: strconv.Itoa(byDefault), Help: help}, strconv.Atoi}
}

// FloatOption declares an option that takes a number.
func FloatOption(name string, byDefault float64, help string) TypedOption[float64] {
	return TypedOption[float64]{
		Option{Name: name, Type: OptionFloat, Default: strconv.FormatFloat(byDefault, 'g', -1, 64), Help: help},
		func(text string) (float64, error) { return strconv.ParseFloat(text, 64) },
	}
}

// BoolOption declares an option that is true or false.
func BoolOption(name string, byDefault bool, help string) TypedOption[bool] {
	return TypedOption[bool]{
		Option{Name: name, Type: OptionBool, Default: strconv.FormatBool(byDefault), Help: help},
		func(text string) (bool, error) { return strconv.ParseBool(strings.ToLower(text)) },
	}
}

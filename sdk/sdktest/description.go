package sdktest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

func (s *suite) describe(context.Context) error {
	d := s.plugin.Describe()
	s.description = d
	var faults []error
	if !plainName.MatchString(d.Name) {
		faults = append(faults, fmt.Errorf("the plugin's name %q is part of its executable's; use letters, digits, - and _", d.Name))
	}
	if d.Summary == "" {
		faults = append(faults, errors.New("the description has no Summary; write the line that `kaiseki plugins` shows"))
	}
	var models, variants []string
	for _, m := range d.Models {
		if m.Name == "" || strings.ContainsAny(m.Name, `/\`) || slices.Contains(models, m.Name) {
			faults = append(faults, fmt.Errorf("built-in model %q needs a name of its own that is not a path", m.Name))
		}
		models = append(models, m.Name)
	}
	faults = append(faults, checkOptions(d.Options, "model", "timeout")...)
	if _, ok := s.plugin.(sdk.Trainer); !ok && len(d.Variants) > 0 {
		faults = append(faults, errors.New("the description lists Variants, but the plugin is no sdk.Trainer; add a Train method"))
	}
	for _, v := range d.Variants {
		if v.Name == "" || slices.Contains(variants, v.Name) {
			faults = append(faults, fmt.Errorf("variant %q needs a name of its own", v.Name))
		}
		variants = append(variants, v.Name)
		if !declares(v.Options, "seed") || !declares(v.Options, "epochs") {
			faults = append(faults, fmt.Errorf("variant %q must take seed and epochs; add sdk.Seed and sdk.Epochs to its Options", v.Name))
		}
		faults = append(faults, checkOptions(v.Options)...)
	}
	for name, value := range s.options {
		if i := slices.IndexFunc(d.Options, named(name)); i < 0 {
			faults = append(faults, fmt.Errorf("option %q is set, but not declared; add it to the description's Options", name))
		} else if err := d.Options[i].Check(value); err != nil {
			faults = append(faults, fmt.Errorf("option %q %w", name, err))
		}
	}
	return errors.Join(faults...)
}

func named(name string) func(sdk.Option) bool {
	return func(o sdk.Option) bool { return o.Name == name }
}

func declares(options []sdk.Option, name string) bool {
	return slices.ContainsFunc(options, named(name))
}

func checkOptions(options []sdk.Option, reserved ...string) []error {
	var faults []error
	for i, o := range options {
		switch {
		case !plainName.MatchString(o.Name):
			faults = append(faults, fmt.Errorf("option %q cannot be given with --set; use letters, digits, - and _", o.Name))
		case slices.Contains(reserved, o.Name):
			faults = append(faults, fmt.Errorf("--set reads %q as a key of the step; give the option another name", o.Name))
		case declares(options[:i], o.Name):
			faults = append(faults, fmt.Errorf("option %q is declared twice; remove one", o.Name))
		case o.Help == "":
			faults = append(faults, fmt.Errorf("option %q has no help; say what it does", o.Name))
		}
		if err := o.Check(o.Default); err != nil {
			faults = append(faults, fmt.Errorf("the default of option %q %w; change it", o.Name, err))
		}
	}
	return faults
}

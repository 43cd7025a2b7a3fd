package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// This file lays out what `kaiseki plugins` prints.

func newColumns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func printPluginList(out io.Writer, plugins []installedPlugin) error {
	w := newColumns(out)
	for i, p := range plugins {
		if i > 0 {
			fmt.Fprintln(w)
		}
		printHeading(w, p)
		if len(p.Models) > 0 {
			var names []string
			for _, m := range p.Models {
				names = append(names, m.Name)
			}
			fmt.Fprintf(w, "  models\t%s\n", strings.Join(names, ", "))
		}
	}
	return w.Flush()
}

func printHeading(w io.Writer, p installedPlugin) {
	fmt.Fprintf(w, "%s: %s\n  path\t%s\n  sha256\t%s\n", p.Name, p.Summary, p.path, p.sha256)
}

func printPlugin(out io.Writer, p installedPlugin) {
	w := newColumns(out)
	defer w.Flush()
	printHeading(w, p)
	if len(p.Models) > 0 {
		fmt.Fprintln(w, "\nBuilt-in models (the first is the default):")
	}
	for _, m := range p.Models {
		fmt.Fprintf(w, "  %s\t%s\n", m.Name, m.Summary)
	}
	if len(p.Options) > 0 {
		fmt.Fprintln(w, "\nOptions:")
	}
	printOptions(w, p.Options)
	for _, v := range p.Variants {
		fmt.Fprintf(w, "\nTraining --variant %s, from %s: %s\n", v.Name, strings.Join(v.Needs, ", "), v.Summary)
		printOptions(w, v.Options)
	}
	fmt.Fprintln(w)
}

func printOptions(w io.Writer, options []sdk.Option) {
	for _, o := range options {
		kind := cmp.Or(strings.Join(o.Choices, "|"), string(o.Type))
		if o.Default != "" {
			kind += " = " + o.Default
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\n", o.Name, kind, o.Help)
	}
}

func printModel(out io.Writer, model string, annotator sdk.Annotator) {
	w := newColumns(out)
	defer w.Flush()
	fmt.Fprintf(w, "Layers of %s:\n", cmp.Or(model, "the default model"))
	needs, makes := annotator.Layers()
	for _, l := range needs {
		fmt.Fprintf(w, "  needs\t%s\n", describeLayer(l))
	}
	for _, l := range makes {
		fmt.Fprintf(w, "  makes\t%s\n", describeLayer(l))
	}
	record := annotator.(sdk.Recorded).Record()
	if record.Recipe != "" {
		fmt.Fprintln(w, "\nIts recipe:")
	}
	for line := range strings.Lines(record.Recipe) {
		fmt.Fprint(w, "  ", line)
	}
	if len(record.Data) > 0 {
		fmt.Fprintln(w, "\nIts data, with SHA-256 checksums:")
	}
	for _, c := range record.Data {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", c.Role, c.SHA256, c.Name)
	}
	if len(record.Scores) > 0 {
		fmt.Fprintln(w, "\nIts F1 on dev:")
	}
	for _, metric := range slices.Sorted(maps.Keys(record.Scores)) {
		fmt.Fprintf(w, "  %s\t%6.2f\n", metric, record.Scores[metric])
	}
}

func describeLayer(l sdk.LayerSpec) string {
	description := l.Name
	if l.Standard != "" {
		description += " in the " + l.Standard + " standard"
	}
	var attributes []string
	for _, a := range l.Attributes {
		if a.Type == sdk.String {
			attributes = append(attributes, a.Name)
		} else {
			attributes = append(attributes, fmt.Sprintf("%s (%s)", a.Name, a.Type))
		}
	}
	if len(attributes) > 0 {
		description += ", with " + strings.Join(attributes, ", ")
	}
	if len(l.Roles) > 0 {
		description += "; links: " + strings.Join(l.Roles, ", ")
	}
	return description
}

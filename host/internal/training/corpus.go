package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A role is one of a job's three corpora.
type role struct {
	name    string
	corpora []config.Corpus
	docs    *[]*sdk.Document
	needs   []string
}

func (r *run) roles() []role {
	return []role{
		{"train", r.recipe.Train, &r.job.Train, r.variant.Needs},
		{"dev", r.recipe.Dev, &r.job.Dev, r.variant.Needs},
		{"raw", r.recipe.Raw, &r.job.Raw, nil},
	}
}

func (r *run) readCorpora(ctx context.Context) error {
	for _, role := range r.roles() {
		for _, corpus := range role.corpora {
			if err := r.readCorpus(ctx, corpus, role); err != nil {
				return err
			}
		}
		if len(role.corpora) == 0 {
			continue
		}
		if len(*role.docs) == 0 {
			return fmt.Errorf("the %s corpus has no document with any text", role.name)
		}
		r.display.Notef("%s: %d documents", role.name, len(*role.docs))
	}
	return nil
}

func (r *run) readCorpus(ctx context.Context, corpus config.Corpus, role role) error {
	prepare := new(host.Pipeline)
	if corpus.Prepare.Text == "" && role.needs != nil {
		corpus.Prepare = config.Value{Text: r.variant.Prepare, Place: r.recipe.Plugin.Place}
	}
	if corpus.Prepare.Text != "" {
		options := host.Options{Dir: corpus.Prepare.Dir, Logger: r.logger}
		for _, override := range corpus.Set {
			options.Set = append(options.Set, override.Text)
		}
		var err error
		if prepare, err = host.Load(ctx, corpus.Prepare.Text, options); err != nil {
			return fmt.Errorf("%s: prepare: %w", corpus.Prepare.Place, err)
		}
		defer prepare.Close()
	}
	var paths []string
	for _, file := range corpus.Files {
		paths = append(paths, file.Path())
	}
	input, err := format.Open(paths, stream.ReadOptions{
		From: corpus.From.Text, Encoding: corpus.Encoding.Text, IDList: corpus.IDs.Path(),
		TextColumn: corpus.TextColumn.Text, IDColumn: corpus.IDColumn.Text, Sheet: corpus.Sheet, HeaderRow: corpus.HeaderRow,
		Stdin: os.Stdin, Labelled: role.needs != nil,
	})
	if err != nil {
		return err
	}
	defer input.Close()
	sink := &collector{role: role, variant: r.variant.Name, corpus: baseNames(corpus.Files)}
	before := len(*role.docs)
	if err := prepare.Stream(ctx, input, sink); err != nil {
		return err
	}
	if err := relabel((*role.docs)[before:], corpus); err != nil {
		return err
	}
	for _, note := range input.Notes() {
		r.display.Notef("%s: %s", role.name, note)
	}
	return nil
}

// relabel applies a corpus's own labels and unmarked. The trainer learns of the second by the layer "unmarked",
// whose spans list the labels that may lie within them without a mark.
func relabel(docs []*sdk.Document, corpus config.Corpus) error {
	renamed, used := map[string]string{}, map[string]bool{}
	for _, label := range corpus.Labels {
		renamed[label.Key.Text] = label.Value.Text
	}
	for _, d := range docs {
		for _, layer := range d.Layers() {
			if schema := layers.Schema(layer.Spec()); len(renamed) > 0 && schema.Kind == sdk.Spans {
				labels := layer.Strings(schema.Label)
				for i, label := range labels {
					labels[i], used[label] = cmp.Or(renamed[label], label), true
				}
			}
		}
		if corpus.Unmarked != nil {
			d.NewLayer(sdk.LayerSpec{Name: "unmarked"}).Add(0, len(d.Text)).SetList("labels", texts(corpus.Unmarked))
		}
	}
	var mistakes config.Mistakes
	for _, label := range corpus.Labels {
		if !used[label.Key.Text] {
			mistakes.Add(label.Key.Place, "no span of the corpus has the label %q", label.Key.Text)
		}
	}
	return mistakes.Err()
}

func texts(values []config.Value) []string {
	var all []string
	for _, v := range values {
		all = append(all, v.Text)
	}
	return all
}

func baseNames(files []config.Value) []string {
	var names []string
	for _, file := range files {
		names = append(names, filepath.Base(file.Path()))
	}
	return names
}

// A collector gathers a role's documents, and refuses any that training could not use.
type collector struct {
	role    role
	variant string
	corpus  []string
	read    int // documents so far
}

func (c *collector) Write(d *sdk.Document) error {
	if c.read++; d.Error != "" {
		return errors.New(d.Error)
	}
	if d.Text == "" {
		return nil
	}
	if at := slices.IndexFunc(c.role.needs, func(name string) bool { return d.Layer(name) == nil }); at >= 0 {
		return fmt.Errorf("%s: document %q has no layer %q, which %s learns from; give a corpus that has it, or make it with --prepare PIPELINE",
			strings.Join(c.corpus, ", "), stream.Name(d, c.read), c.role.needs[at], c.variant)
	}
	*c.role.docs = append(*c.role.docs, d)
	return nil
}

func (*collector) Flush() error { return nil }

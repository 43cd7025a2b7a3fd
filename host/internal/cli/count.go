package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/count"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/display"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/tables"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

func (a *app) countCommand() *cobra.Command {
	var c counting
	cmd := &cobra.Command{
		Use:   "count PIPELINE [INPUT...]",
		Short: "Analyse text, and count what it says by group",
		Long: `Run a pipeline, and write a table with a row for each group and name: its mentions,
the documents that have it, and all the group's documents. The table holds no text of the documents.

Findings count when they are positive, the patient's and present; --where chooses others.`,
		Example: `  kaiseki count record notes.xlsx --text-column 記録 --by 病棟,日付:month --per 患者ID --only 転倒,発熱 -o counts.xlsx
  kaiseki count record notes.xlsx --text-column 記録 --layer drugs --by reaction
  kaiseki count record corrected.xlsx --given findings --where certainty=positive,suspected
  kaiseki count tag reviews.txt`,
		Args: needArgs("PIPELINE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			runAsBatch()
			c.options.Given = items(c.options.Given)
			pipeline, err := a.load(cmd.Context(), args[0], c.options)
			if err != nil {
				return err
			}
			defer pipeline.Close()
			return c.run(cmd.Context(), pipeline, args[0], args[1:])
		},
	}
	addPipelineFlags(cmd, &c.options)
	addReadFlags(cmd, &c.read)
	addOffsetsFlag(cmd, &c.read.Offsets)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.by, "by", nil, "group by these `columns`, or attributes or link roles of the layer; a date may end in :day, :week, :month or :year")
	flags.StringVar(&c.per, "per", "", "also count the distinct values of this `column`, such as patients")
	flags.StringArrayVar(&c.only, "only", nil, "count only these `names`, each with a row in every group")
	flags.StringArrayVar(&c.where, "where", nil, "count the spans with `ATTRIBUTE=VALUE`,... in place of those that count by default; "+count.Any+" is any value")
	flags.StringVar(&c.write.Layer, "layer", "", "the `layer` to count")
	flags.StringArrayVar(&c.options.Given, "given", nil, "count these `layers` as the input has them, such as a corrected workbook's")
	flags.StringVarP(&c.write.Path, "output", "o", "", "write this `file` instead of standard output")
	flags.StringVar(&c.write.To, "to", "", "the table's `format`, if not its extension's: "+strings.Join(tables.PlainFormats, ", "))
	completeFlag(cmd, "to", tables.PlainFormats)
	return cmd
}

// items splits lists at their commas, in either width.
func items(lists []string) (all []string) {
	for _, list := range lists {
		for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
			if item = strings.TrimSpace(item); item != "" {
				all = append(all, item)
			}
		}
	}
	return all
}

// A counting holds the flags of count.
type counting struct {
	options         host.Options
	read            stream.ReadOptions
	write           stream.WriteOptions
	by, only, where []string
	per             string
}

func (c *counting) query() (count.Query, error) {
	q := count.Query{Per: strings.TrimSpace(c.per), IDColumn: c.read.IDColumn, Only: items(c.only), Where: map[string][]string{}}
	for _, column := range items(c.by) {
		q.By = append(q.By, count.ParseColumn(column))
	}
	// A value belongs to the last attribute before it: certainty=positive,suspected,time=past.
	attribute := ""
	for _, item := range items(c.where) {
		if name, value, ok := strings.Cut(count.Key(item), "="); ok {
			attribute, item = strings.TrimSpace(name), value
		}
		if attribute == "" || item == "" {
			return q, usagef("--where takes ATTRIBUTE=VALUE")
		}
		q.Where[attribute] = append(q.Where[attribute], item)
	}
	return q, nil
}

// start returns the tally of the layer that a table would show. The first document has the spec of a layer that only the input brings.
func (c *counting) start(query count.Query, first *sdk.Document) (_ *count.Tally, err error) {
	// Given spans are there to be counted. Given words or phrases are there for the steps.
	var given []sdk.LayerSpec
	for _, l := range first.Layers() {
		if kind := layers.Schema(l.Spec()).Kind; slices.Contains(c.options.Given, l.Name()) && kind != sdk.Partition && kind != sdk.Tree {
			given = append(given, l.Spec())
		}
	}
	if given != nil && c.write.Layer == "" {
		c.write.Makes = given
	}
	if query.Layer, err = display.ShownLayer(&stream.Output{WriteOptions: c.write}, []*sdk.Document{first}); err != nil {
		return nil, err
	}
	c.write.Layer = query.Layer.Name
	tally, err := count.NewTally(query)
	if err != nil {
		return nil, usagef("%w", err)
	}
	return tally, nil
}

func (c *counting) run(ctx context.Context, pipeline *host.Pipeline, name string, inputs []string) error {
	query, err := c.query()
	if err != nil {
		return err
	}
	c.read.Labelled = len(c.options.Given) > 0
	input, err := format.Open(inputs, c.read)
	if err != nil {
		return err
	}
	defer input.Close()
	out, err := openOutput(ctx, c.write.Path, sources(input, pipeline, name))
	if err != nil {
		return err
	}
	defer out.Discard()
	c.write.Version, c.write.Terminal, c.write.Makes = version(), isTerminal(out.File), pipeline.Makes()
	if _, err := tables.PlainFormat(c.write); err != nil {
		return err
	}

	given := count.NewGiven(input, c.options.Given)
	tallying := &tallying{given: given, start: func(first *sdk.Document) (*count.Tally, error) { return c.start(query, first) }}
	sink := &countingSink{Writer: tallying}
	stopBar := func() {}
	if len(inputs) > 0 || !isTerminal(os.Stdin) {
		stopBar = showProgress("reading", input.Progress)
	}
	if err = pipeline.Stream(ctx, given, sink); err == nil {
		err = tallying.Close()
	}
	stopBar()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	table, err := tallying.tally.Table()
	if err != nil {
		return usagef("%w", err)
	}
	if err := tables.WritePlain(out.writer(ctx), c.write, plain(table)); err != nil {
		return err
	}
	if given.Replaced(c.write.Layer) {
		table.Notes = append(table.Notes, fmt.Sprintf("the input has its own %[1]s, which were not used; to count them as they stand, add --given %[1]s", c.write.Layer))
	}
	for _, note := range slices.Concat(input.Notes(), table.Notes) {
		notef("%s", note)
	}
	return cmp.Or(out.Commit(), sink.failure())
}

func plain(table count.Table) tables.Plain {
	p := tables.Plain{Name: "counts", Columns: table.Columns, Rows: make([][]any, len(table.Rows))}
	for i, row := range table.Rows {
		for _, value := range row.Values {
			p.Rows[i] = append(p.Rows[i], value)
		}
		for _, n := range row.Counts {
			p.Rows[i] = append(p.Rows[i], n)
		}
	}
	return p
}

// A tallying is a writer that counts documents. The first of them starts the tally.
type tallying struct {
	given *count.Given
	start func(first *sdk.Document) (*count.Tally, error)
	tally *count.Tally
}

func (t *tallying) Write(d *sdk.Document) (err error) {
	if t.given.Restore(d); t.tally == nil {
		if t.tally, err = t.start(d); err != nil {
			return err
		}
	}
	t.tally.Add(d)
	return nil
}

func (*tallying) Flush() error { return nil }

func (t *tallying) Close() (err error) {
	if t.tally == nil {
		t.tally, err = t.start(&sdk.Document{Error: "there are no documents"})
	}
	return err
}

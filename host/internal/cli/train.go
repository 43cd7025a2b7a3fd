package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/host/internal/training"
)

type trainFlags struct {
	read                           stream.ReadOptions
	output, variant, init, prepare string
	devIDs                         string
	dev, raw, set                  []string
}

func (a *app) trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train {PLUGIN CORPUS... -o MODEL | RECIPE.yaml}",
		Short: "Train a model",
		Long: `Train a plugin's model on a corpus, in any format that has the layers it learns from.

'kaiseki plugins PLUGIN' lists its variants and their options. Flags override a recipe.
A run that is cut short leaves MODEL.checkpoint; the same command takes it up again.`,
		Example: `  kaiseki train segmenter corpus.knp --dev dev.knp -o words.model
  kaiseki train medex-crf corrected.xlsx --init char-plus -o ward.model
  kaiseki train drgm-pas corpus.knp --variant drgm --set layers=4 --set epochs=10 -o drgm.model
  kaiseki train pipelines/training/pointwise.yaml`,
		Args:              needArgs("PLUGIN or RECIPE"),
		ValidArgsFunction: completePlugin(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			var mistakes config.Mistakes
			recipe, err := f.recipe(args, &mistakes)
			if err != nil {
				return err
			}
			f.override(recipe, &mistakes)
			display := &trainingDisplay{}
			defer display.clear()
			return training.Run(cmd.Context(), recipe, mistakes, display, a.logger)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "the `model` file to write")
	flags.StringVar(&f.variant, "variant", "", "the `kind` of model (default: the plugin's first, or that of --init)")
	flags.StringVar(&f.init, "init", "", "adapt this `model`, built in or a file, instead of starting from nothing")
	flags.StringArrayVar(&f.dev, "dev", nil, "a `corpus` to choose the best epoch by; may be repeated")
	flags.StringVar(&f.devIDs, "dev-ids", "", "as --ids, for the `file` that lists the dev documents")
	flags.StringArrayVar(&f.raw, "raw", nil, "unlabelled `text` for pre-training; may be repeated")
	flags.StringVar(&f.prepare, "prepare", "", "a `pipeline` to run over the train and dev documents first")
	flags.StringArrayVar(&f.set, "set", nil, "a training option as `KEY=VALUE`, such as epochs or seed; may be repeated")
	addReadFlags(cmd, &f.read)
	return cmd
}

// recipe returns the recipe that the arguments name or spell out.
func (f *trainFlags) recipe(args []string, mistakes *config.Mistakes) (*config.Recipe, error) {
	if !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(args[0]))) {
		if len(args) == 1 {
			return nil, usagef("name a corpus to train on: kaiseki train PLUGIN CORPUS... -o MODEL")
		}
		return &config.Recipe{Plugin: config.Value{Text: args[0], Place: config.Place{File: "train"}}, Train: f.corpus(args[1:], f.read.IDList)}, nil
	}
	if len(args) > 1 || f.read.IDList != "" || len(f.dev) == 0 && f.prepare+f.read.From+f.read.Encoding != "" {
		return nil, usagef("a recipe names its own corpus and says how to read it; change that in %s", args[0])
	}
	return config.ReadRecipe(args[0], mistakes), nil
}

func (f *trainFlags) corpus(files []string, ids string) []config.Corpus {
	return []config.Corpus{{
		Files: config.Flags("", files...), Prepare: flag("--prepare", f.prepare), IDs: flag("--ids", ids),
		From: flag("--from", f.read.From), Encoding: flag("--encoding", f.read.Encoding),
		TextColumn: flag("--text-column", f.read.TextColumn), IDColumn: flag("--id-column", f.read.IDColumn),
		Sheet: f.read.Sheet, HeaderRow: f.read.HeaderRow,
	}}
}

// flag returns a flag's value, or the zero Value if it was not given.
func flag(name, text string) config.Value {
	if text == "" {
		return config.Value{}
	}
	return config.Flags(name, text)[0]
}

func (f *trainFlags) override(recipe *config.Recipe, mistakes *config.Mistakes) {
	recipe.Output = cmp.Or(flag("-o", f.output), recipe.Output)
	recipe.Variant = cmp.Or(flag("--variant", f.variant), recipe.Variant)
	recipe.Init = cmp.Or(flag("--init", f.init), recipe.Init)
	if len(f.dev) > 0 {
		recipe.Dev = f.corpus(f.dev, f.devIDs)
	} else if f.devIDs != "" {
		mistakes.Add(flag("--dev-ids", f.devIDs).Place, "name the corpus that holds those documents with --dev")
	}
	if len(f.raw) > 0 {
		recipe.Raw = []config.Corpus{{Files: config.Flags("--raw", f.raw...), Encoding: flag("--encoding", f.read.Encoding)}}
	}
	recipe.Options = overrideSettings(recipe.Options, f.set, mistakes)
}

// overrideSettings returns the settings with each KEY=VALUE of --set applied.
func overrideSettings(settings []config.Setting, set []string, mistakes *config.Mistakes) []config.Setting {
	for _, v := range config.Flags("--set", set...) {
		key, value, ok := strings.Cut(v.Text, "=")
		if !ok {
			mistakes.Add(v.Place, "write it as KEY=VALUE")
			continue
		}
		settings = config.Override(settings, config.Setting{
			Key: config.Value{Text: key, Place: v.Place}, Value: config.Value{Text: value, Place: v.Place},
		})
	}
	return settings
}

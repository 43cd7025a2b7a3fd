package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/evaluate"
)

func (a *app) compareCommand() *cobra.Command {
	var e evaluation
	sides := [2]side{{flag: "--set-a"}, {flag: "--set-b"}}
	cmd := &cobra.Command{
		Use:   "compare A B GOLD...",
		Short: "Tell whether two pipelines really differ",
		Long: `Score two pipelines on the same labelled documents, and print each difference in F1
with its 95% interval, by a paired bootstrap, and the speed of each.

--set changes both sides; --set-a and --set-b change one. Give a side's STEP.model
several times to compare the mean of models from different seeds.`,
		Example: `  kaiseki compare tag mine.yaml test.knp
  kaiseki compare clinical clinical test.jsonl --set-b medex-crf.model=char
  kaiseki compare pas pas test.knp --given sentences,tokens,predicates \
      --set-b drgm-pas.model=seed1.model --set-b drgm-pas.model=seed2.model`,
		Args: needArgs("A", "B", "GOLD"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			// A mistake in the last run is told before the first is waited for.
			for i := range sides {
				sides[i].pipeline = args[i]
				if err := a.eachRun(ctx, &e, sides[i], func(*host.Pipeline) error { return nil }); err != nil {
					return err
				}
			}
			if err := e.readGold(ctx, args[2:]); err != nil {
				return err
			}
			var results [2][]*evaluate.Result
			for i, s := range sides {
				err := a.eachRun(ctx, &e, s, func(pipeline *host.Pipeline) error {
					result, err := e.score(ctx, pipeline)
					results[i] = append(results[i], result)
					return err
				})
				if err != nil {
					return err
				}
			}
			comparison, err := evaluate.Compare(sides[0].name(), results[0], sides[1].name(), results[1])
			if err != nil {
				return asUsage(err)
			}
			return e.print(comparison, comparison.Notices)
		},
	}
	e.addFlags(cmd)
	cmd.Flags().StringArrayVar(&sides[0].set, "set-a", nil, "as --set, `STEP.KEY=VALUE`, for side A alone")
	cmd.Flags().StringArrayVar(&sides[1].set, "set-b", nil, "as --set, `STEP.KEY=VALUE`, for side B alone")
	return cmd
}

// A side of a comparison is a pipeline and the overrides that its own flag gave.
type side struct {
	flag, pipeline string
	set            []string
}

func (s side) name() string { return strings.Join(append([]string{s.pipeline}, s.set...), " ") }

// runs returns the overrides of each run: one run for each model of the step that was given several.
func (s side) runs() ([][]string, error) {
	keyOf := func(override string) string {
		key, _, _ := strings.Cut(override, "=")
		return key
	}
	repeated := ""
	for i, override := range s.set {
		key := keyOf(override)
		if key == repeated || !slices.ContainsFunc(s.set[:i], func(earlier string) bool { return keyOf(earlier) == key }) {
			continue
		}
		if repeated != "" || !strings.HasSuffix(key, ".model") {
			return nil, usagef("%s sets %s twice; only one step's model may be given several times", s.flag, key)
		}
		repeated = key
	}
	if repeated == "" {
		return [][]string{s.set}, nil
	}
	var common []string
	var runs [][]string
	for _, override := range s.set {
		if keyOf(override) == repeated {
			runs = append(runs, []string{override})
		} else {
			common = append(common, override)
		}
	}
	for i := range runs {
		runs[i] = append(runs[i], common...)
	}
	return runs, nil
}

// eachRun loads the side's pipeline for each of its runs, one at a time, so that none slows another.
func (a *app) eachRun(ctx context.Context, e *evaluation, s side, use func(*host.Pipeline) error) error {
	runs, err := s.runs()
	if err != nil {
		return err
	}
	for _, set := range runs {
		pipeline, err := a.load(ctx, s.pipeline, e.optionsWith(set))
		if err != nil {
			return err
		}
		err = use(pipeline)
		pipeline.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

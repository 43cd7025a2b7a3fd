package main

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas"
	"github.com/kaiseki-nlp/kaiseki/plugins/entities"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord"
	"github.com/kaiseki-nlp/kaiseki/plugins/parser"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestEveryPipelineGivesTheSameBytesInThisProcess(t *testing.T) {
	texts := []string{"太郎は昨日、京都で薬を飲んで寝た。😭", "", "ロキソニン60mgによる胃痛あり。ＢＴ３８．２℃、悪心・嘔吐なし。", " \t"}
	plugins := []sdk.Plugin{segmenter.New(), drgmpas.New(), medexcrf.New(), medrecord.New(), entities.New(), parser.New()}
	for _, name := range host.Builtins() {
		t.Run(name, func(t *testing.T) {
			pipeline, err := host.Load(t.Context(), name, host.Options{Plugins: plugins})
			if err != nil {
				t.Fatal(err)
			}
			defer pipeline.Close()
			if pids, err := pipeline.Processes(t.Context()); err != nil || !slices.Equal(slices.Compact(pids), []int{os.Getpid()}) {
				t.Fatalf("the steps run in %v: %v", pids, err)
			}
			var got []byte
			for i, text := range texts {
				d := &sdk.Document{ID: strconv.Itoa(i + 1), Text: text}
				if err := pipeline.Annotate(t.Context(), d); err != nil {
					t.Fatal(err)
				}
				got = append(jsonl.Append(got, d), '\n')
			}
			cmd := testprograms.Command(t, "run", name)
			cmd.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
			if want, err := cmd.Output(); err != nil || !bytes.Equal(got, want) {
				t.Errorf("in this process:\n%s\nthrough plugins (%v):\n%s", got, err, want)
			}
		})
	}
}

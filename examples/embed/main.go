// Command embed shows how a Go program runs a pipeline in its own process. It prints the findings in each of its arguments:
//
//	go run ./examples/embed '頭痛がある。発熱はない。'
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func main() {
	if err := printFindings(context.Background(), os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printFindings(ctx context.Context, w io.Writer, notes []string) error {
	// Load once, and annotate many times. With no Plugins, the step would be the installed kaiseki-medex-crf.
	pipeline, err := host.Load(ctx, "clinical", host.Options{Plugins: []sdk.Plugin{medexcrf.New()}})
	if err != nil {
		return err
	}
	defer pipeline.Close()

	docs := make([]*sdk.Document, len(notes))
	for i, note := range notes {
		docs[i] = &sdk.Document{Text: note}
	}
	if err := pipeline.Annotate(ctx, docs...); err != nil {
		return err
	}
	for i, doc := range docs {
		if doc.Error != "" {
			return fmt.Errorf("note %d: %s", i+1, doc.Error)
		}
		for finding := range doc.Layer("findings").All() {
			fmt.Fprintln(w, i+1, finding.Text(), finding.String("certainty"))
		}
	}
	return nil
}

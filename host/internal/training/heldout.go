package training

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// One text in heldOutOf is held out.
const heldOutOf = 5

// showGain scores the model that training started from beside the new one, on documents that neither learnt from.
// Those are the dev corpus. With none, part of the corpus is held out of a second run, so that the user's model loses nothing.
func (r *run) showGain(ctx context.Context) error {
	after, err := filepath.Abs(r.recipe.Output.Path())
	if err != nil {
		return err
	}
	gold, what := r.job.Dev, "the dev corpus, which also chose the best epoch"
	if len(gold) == 0 {
		trial := r.job
		trial.Resume, trial.Monitor = nil, trialMonitor{r.display}
		if trial.Train, gold = holdOut(r.job.Train); len(gold) == 0 {
			r.display.Notef("too few documents to hold any out, so the model is unchecked; score it on others with `kaiseki eval`")
			return nil
		}
		r.display.Notef("to check the model, training again without %d of the documents; the model file stays as it is", len(gold))
		dir, err := os.MkdirTemp(filepath.Dir(after), "kaiseki-*.unfinished")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		after, what = filepath.Join(dir, "trial.model"), "held out of that run"
		if err := r.trainInto(ctx, trial, after); err != nil {
			return err
		}
	}
	var tables [2]score.Table
	for i, model := range []string{r.job.Init, after} {
		annotator, err := r.plugin.Open(ctx, sdk.Config{Model: model})
		if err != nil {
			return err
		}
		if tables[i], err = score.Annotator(ctx, annotator, gold); err != nil {
			return err
		}
	}
	r.display.Notef("F1 on %d documents, %s:\n%s", len(gold), what, gainText(tables[0], tables[1]))
	return nil
}

// holdOut splits documents by a hash of their text, so that copies of a text stay together.
func holdOut(docs []*sdk.Document) (kept, held []*sdk.Document) {
	hashes := make([]uint32, len(docs))
	for i, d := range docs {
		hashes[i] = crc32.ChecksumIEEE([]byte(d.Text))
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(hashes)))
	for i, d := range docs {
		if hashes[i] < distinct[len(distinct)/heldOutOf] {
			held = append(held, d)
		} else {
			kept = append(kept, d)
		}
	}
	return kept, held
}

func (r *run) trainInto(ctx context.Context, job sdk.Job, path string) error {
	model, err := r.plugin.Train(ctx, job)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = model.WriteTo(file)
	return cmp.Or(err, file.Close())
}

// trialMonitor shows progress alone: the first run has already told what it could not use.
type trialMonitor struct{ Display }

func (trialMonitor) Unusable(string, int) {}

func (trialMonitor) Checkpoint([]byte) error { return nil }

func gainText(before, after score.Table) string {
	pad := score.Column(after.Metrics())
	lines := []string{fmt.Sprintf("%s%8s%8s%8s%8s", pad(""), "before", "after", "change", "gold")}
	for _, metric := range after.Ordered() {
		if b, a := before[metric].F1(), after[metric].F1(); after[metric].Gold > 0 {
			lines = append(lines, fmt.Sprintf("%s%8.2f%8.2f%+8.2f%8d", pad(metric), b, a, a-b, after[metric].Gold))
		}
	}
	return strings.Join(lines, "\n")
}

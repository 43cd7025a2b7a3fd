package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const redrawInterval = 200 * time.Millisecond

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// newBar returns a bar on standard error. With no total it is a spinner.
func newBar(description string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	if total <= 0 {
		total = -1
	}
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWidth(24),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(),
	)...)
}

// showProgress draws, on a terminal and once the work has proved long, how many bytes of it are done.
func showProgress(description string, progress func() (done, total int64)) (stop func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		select {
		case <-stopped:
			return
		case <-time.After(3 * redrawInterval):
		}
		_, total := progress()
		bar := newBar(description, total, progressbar.OptionShowBytes(true))
		defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no reason to fail
		for {
			done, _ := progress()
			_ = bar.Set64(done)
			select {
			case <-stopped:
				return
			case <-time.After(redrawInterval):
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

// A trainingDisplay prints a line for each epoch and, on a terminal, a bar while one runs.
type trainingDisplay struct {
	bar *progressbar.ProgressBar
	// label names the epoch or stage that began at start.
	label string
	start time.Time
}

func (t *trainingDisplay) Report(p sdk.Progress) {
	label := p.Stage
	if p.Epoch > 0 {
		label = fmt.Sprintf("%s epoch %d/%d", p.Stage, p.Epoch, p.Epochs)
	}
	if label != t.label {
		t.clear()
		t.label = label
	}
	switch {
	case p.Finished:
		t.clear()
		line := fmt.Sprintf("%s  loss %.4f", label, p.Loss)
		if p.DevF1 != nil {
			line += fmt.Sprintf("  dev F1 %.2f", *p.DevF1)
		}
		fmt.Fprintf(os.Stderr, "%s  %.1fs\n", line, time.Since(t.start).Seconds())
		t.start = time.Now()
	case isTerminal(os.Stderr):
		if t.bar == nil {
			t.bar = newBar(label, int64(p.Total), progressbar.OptionThrottle(redrawInterval))
		}
		_ = t.bar.Set(p.Done)
	}
}

func (t *trainingDisplay) Notef(message string, args ...any) {
	t.clear()
	notef(message, args...)
	t.start = time.Now()
}

func (t *trainingDisplay) clear() {
	if t.bar != nil {
		_ = t.bar.Clear()
		t.bar = nil
	}
}

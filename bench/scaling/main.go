// Command scaling shows that every built-in pipeline takes time linear in its input, whatever
// that input's shape, and memory that does not grow with its lines. Run it from the
// repository's root, on a quiet machine, with `make bench-scaling`.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/kaiseki-nlp/kaiseki/bench/speed"
)

const (
	// Ten times the input may take this many times as long, and this many times the memory.
	mostTime, mostMemory = 13, 1.25
	runs                 = 2
)

// Each pipeline gets enough characters for its start-up not to hide anything, and ten times them fit one document.
var pipelines = []struct {
	name       string
	characters int
}{
	{"segment", 250_000}, {"tag", 250_000}, {"clinical", 250_000}, {"pas", 40_000}, {"full", 40_000},
	{"record", 250_000}, {"names", 60_000}, {"ud", 40_000},
}

var shapes = []struct {
	name  string
	shape *strings.Replacer
}{
	{"more lines", strings.NewReplacer()},
	{"longer document", strings.NewReplacer("\n", "")},
	{"longer sentence", strings.NewReplacer("\n", "", "。", "、", "．", "、", ".", "、", "！", "、", "!", "、", "？", "、", "?", "、")},
}

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "kaiseki-bench")
	if err != nil {
		log.Fatal(err)
	}
	err = run(dir)
	os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
}

func run(dir string) error {
	wikipedia, err := speed.ReadRaw("data", "wikipedia-jaquad.txt.gz")
	if err != nil {
		return err
	}
	characters := []rune(string(wikipedia))
	var misses []error
	fmt.Printf("%-10s %-16s %10s %10s %7s\n", "pipeline", "input", "once", "ten times", "ratio")
	for _, p := range pipelines {
		command, base := speed.Command{"bin/kaiseki", "run", p.name}, string(characters[:p.characters])
		for _, s := range shapes {
			took, err := onceAndTenTimes(dir, s.shape.Replace(base), func(text speed.Text) (time.Duration, error) {
				return speed.Time(command, text, 1, runs)
			})
			if err != nil {
				return err
			}
			ratio := took[1].Seconds() / took[0].Seconds()
			fmt.Printf("%-10s %-16s %8d ms %7d ms %7.1f\n", p.name, s.name, took[0].Milliseconds(), took[1].Milliseconds(), ratio)
			if ratio > mostTime {
				misses = append(misses, fmt.Errorf("%s, %s: over %d times as long", p.name, s.name, mostTime))
			}
		}
		// The heap needs some batches to reach its working size.
		peak, err := onceAndTenTimes(dir, strings.Repeat(base, 8), func(text speed.Text) (int, error) {
			return speed.PeakMemory(command, text, 2)
		})
		if err != nil {
			return err
		}
		ratio := float64(peak[1]) / float64(peak[0])
		fmt.Printf("%-10s %-16s %8d MB %7d MB %7.1f\n", p.name, "more lines", peak[0]/1e6, peak[1]/1e6, ratio)
		if ratio > mostMemory {
			misses = append(misses, fmt.Errorf("%s: memory grows with the lines", p.name))
		}
	}
	return errors.Join(misses...)
}

func onceAndTenTimes[T any](dir, contents string, measure func(speed.Text) (T, error)) (results [2]T, err error) {
	for i, times := range []int{1, 10} {
		text, err := speed.NewText(dir, strings.Repeat(contents, times))
		if err != nil {
			return results, err
		}
		if results[i], err = measure(text); err != nil {
			return results, err
		}
	}
	return results, nil
}

// Command cost prints the table of docs/scaling.md: what a million and a billion notes take with each pipeline.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

// A usage is the processor time of kaiseki and its plugins, and the output that they made.
type usage struct {
	cpu          time.Duration
	notes, bytes int
}

func (u *usage) Write(p []byte) (int, error) {
	u.bytes += len(p)
	u.notes += bytes.Count(p, []byte("\n"))
	return len(p), nil
}

// measure runs kaiseki on one core, as a Spark task does.
func measure(program string, args ...string) (*usage, error) {
	u := new(usage)
	cmd := exec.Command(program, append([]string{"run"}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), u, os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	// The host waits for its plugins, so its times include theirs.
	u.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return u, nil
}

func main() {
	log.SetFlags(0)
	program := flag.String("kaiseki", "bin/kaiseki", "the program")
	notes := flag.String("notes", "data/raw/clinical-notes.jsonl.gz", "the notes, in any format that kaiseki reads")
	flag.Parse()
	fmt.Println("| pipeline | start-up, core-seconds | a million notes, core-minutes | their output, GB | a billion notes, core-hours |")
	fmt.Println("|---|---|---|---|---|")
	for _, pipeline := range []string{"segment", "tag", "clinical", "full"} {
		start, err := measure(*program, pipeline)
		if err != nil {
			log.Fatal(err)
		}
		whole, err := measure(*program, pipeline, *notes)
		if err != nil {
			log.Fatal(err)
		}
		toMillion, work := 1e6/float64(whole.notes), whole.cpu-start.cpu
		fmt.Printf("| `%s` | %.2f | %.1f | %.1f | %.0f |\n",
			pipeline, start.cpu.Seconds(), work.Minutes()*toMillion, float64(whole.bytes)*toMillion/1e9, work.Hours()*toMillion*1000)
	}
}

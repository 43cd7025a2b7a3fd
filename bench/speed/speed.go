// Package speed times whole commands beside MeCab: wall time with start-up included, pinned
// to one core so that every plugin's process counts, text on standard input, output thrown
// away, and the best of several runs. It needs Linux, taskset, and MeCab with the JUMAN dictionary.
package speed

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Command is a program and its arguments.
type Command []string

// MeCab's two commands.
var (
	MeCabWords = Command{"mecab", "-Owakati"}
	MeCabTags  = Command{"mecab"}
)

func pinned(cores int, command Command, text Text) (*exec.Cmd, func(), error) {
	input, err := os.Open(text.Path)
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.Command("taskset", append([]string{"-c", fmt.Sprintf("0-%d", cores-1)}, command...)...)
	cmd.Stdin, cmd.Stderr = input, new(bytes.Buffer)
	return cmd, func() { input.Close() }, nil
}

func failure(cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, cmd.Stderr)
}

// Time returns the shortest of some runs of a command over a text, on that many cores.
func Time(command Command, text Text, cores, runs int) (time.Duration, error) {
	var best time.Duration
	for run := range runs {
		cmd, done, err := pinned(cores, command, text)
		if err != nil {
			return 0, err
		}
		start := time.Now()
		err = cmd.Run()
		took := time.Since(start)
		done()
		if err != nil {
			return 0, failure(cmd, err)
		}
		if run == 0 || took < best {
			best = took
		}
	}
	return best, nil
}

// A Job is a command with its text.
type Job struct {
	Command Command
	Text    Text
}

// Race returns the best characters a second, on one core, of each of two jobs. They take turns, so that a machine whose speed drifts favours neither.
func Race(a, b Job, runs int) (rates [2]float64, err error) {
	for range runs {
		for i, job := range []Job{a, b} {
			took, err := Time(job.Command, job.Text, 1, 1)
			if err != nil {
				return rates, err
			}
			rates[i] = max(rates[i], float64(job.Text.Characters)/took.Seconds())
		}
	}
	return rates, nil
}

// PeakMemory returns the sum of the peak resident bytes of a command's process and its children, on that many cores.
func PeakMemory(command Command, text Text, cores int) (int, error) {
	cmd, done, err := pinned(cores, command, text)
	if err != nil {
		return 0, err
	}
	defer done()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	peaks := map[string]int{}
	for {
		select {
		case err := <-ended:
			total := 0
			for _, peak := range peaks {
				total += peak
			}
			return total, failure(cmd, err)
		case <-time.After(5 * time.Millisecond):
			notePeaks(strconv.Itoa(cmd.Process.Pid), peaks)
		}
	}
}

// notePeaks ignores errors, since any process may end while it is being read.
func notePeaks(pid string, peaks map[string]int) {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
		kib, _ := strconv.Atoi(strings.Fields(rest)[0])
		peaks[pid] = kib << 10
	}
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			notePeaks(child, peaks)
		}
	}
}

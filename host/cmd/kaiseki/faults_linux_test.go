package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

var kills = flag.Int("kills", 8, "how often TestKilledPluginsChangeNoByte kills a plugin; it has 1,000 documents for each kill")

// digestOfRun feeds `run full` that many documents, and calls afterEach as each result is read.
func digestOfRun(t *testing.T, documents int, afterEach func(r *running, done int)) (digest []byte, messages string) {
	r := start(t, shortTempDir(t), "run", "full")
	go func() {
		defer r.stdin.Close()
		input := bufio.NewWriter(r.stdin)
		defer input.Flush()
		for i := range documents {
			fmt.Fprintf(input, "入院%d日目、%s。\n", i, []string{"薬を飲んで寝た", "発熱はない", "頭痛と嘔気を訴えた"}[i%3])
		}
	}()
	hash := sha256.New()
	for done := range documents {
		line, err := r.stdout.ReadBytes('\n')
		if err != nil {
			t.Fatalf("the output ends after %d documents: %v\n%s", done, r.Wait(), &r.stderr)
		}
		hash.Write(line)
		afterEach(r, done)
	}
	must(io.Copy(hash, r.stdout))
	if err := r.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &r.stderr)
	}
	return hash.Sum(nil), r.stderr.String()
}

func TestKilledPluginsChangeNoByte(t *testing.T) {
	const apart = 1000
	want, _ := digestOfRun(t, *kills*apart, func(*running, int) {})
	rng, killed, next := rand.New(rand.NewPCG(1, 1)), map[int]bool{}, 0
	got, messages := digestOfRun(t, *kills*apart, func(r *running, done int) {
		// Results are read in bursts, so a kill waits until there is a plugin that has not had one.
		if done < next || len(killed) == *kills {
			return
		}
		if plugins := r.plugins(); len(plugins) > 0 {
			if pid := plugins[rng.IntN(len(plugins))]; !killed[pid] && syscall.Kill(pid, syscall.SIGKILL) == nil {
				killed[pid], next = true, done+rng.IntN(apart*3/2)
			}
		}
	})
	t.Logf("%d kills, of which %d hit a plugin at work", len(killed), strings.Count(messages, "restarting"))
	if !bytes.Equal(got, want) || !strings.Contains(messages, "restarting") {
		t.Errorf("want the same output after some restarts; it said:\n%s", messages)
	}
}

func TestKilledTrainingResumesToTheSameModel(t *testing.T) {
	corpus := filepath.Join(testprograms.Root(), "examples", "corpus")
	for _, args := range [][]string{
		{"segmenter", corpus + "/words.train.kytea", "--variant=neural", "--set=epochs=30"},
		{"drgm-pas", corpus + "/arguments.train.knp", "--set=epochs=15", "--set=width=24"},
		{"medex-crf", corpus + "/findings.train.medex", "--set=epochs=15"},
	} {
		t.Run(args[0], func(t *testing.T) {
			dir := shortTempDir(t)
			train := func(output string) *running {
				return start(t, dir, append([]string{"train", "-o", output}, args...)...)
			}
			unbroken := train("unbroken.model")
			must(0, unbroken.Wait())

			killed := train("resumed.model")
			eventually(t, "a checkpoint", func() bool {
				_, err := os.Stat(filepath.Join(dir, "resumed.model.checkpoint"))
				return err == nil
			})
			must(0, killed.Process.Kill())
			if killed.Wait() == nil {
				t.Fatal("training finished before it was killed")
			}
			resumed := train("resumed.model")
			if err := resumed.Wait(); err != nil || !strings.Contains(resumed.stderr.String(), "resuming") {
				t.Fatalf("want it to resume; got %v: %s", err, &resumed.stderr)
			}
			if !bytes.Equal(must(os.ReadFile(filepath.Join(dir, "resumed.model"))), must(os.ReadFile(filepath.Join(dir, "unbroken.model")))) {
				t.Error("the two models differ")
			}
		})
	}
}

// Command load has many clients send notes to kaiseki serve, one note a request, and kills a plugin
// halfway. It checks every reply against kaiseki run, and fails if any is wrong or lost.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

type benchmark struct {
	program, pipeline, notes string
	clients, requests        int
}

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.StringVar(&b.program, "kaiseki", "bin/kaiseki", "the program")
	flag.StringVar(&b.pipeline, "pipeline", "clinical", "a built-in pipeline")
	flag.StringVar(&b.notes, "notes", "data/raw/clinical-notes.jsonl.gz", "the notes, in any format that kaiseki reads")
	flag.IntVar(&b.clients, "clients", 64, "how many requests are open at once")
	flag.IntVar(&b.requests, "requests", 30000, "how many requests to send, going round the notes")
	flag.Parse()
	r, err := b.run()
	if err != nil {
		log.Fatal(err)
	}
	percentile := func(p int) time.Duration {
		return r.latencies[(len(r.latencies)*p+99)/100-1].Round(100 * time.Microsecond)
	}
	fmt.Printf("%s: %d requests from %d clients, with a plugin killed halfway\n", b.pipeline, b.requests, b.clients)
	fmt.Printf("%.0f requests/s; median %v, 99th percentile %v, slowest %v; %d wrong, %d lost\n",
		float64(b.requests)/r.elapsed.Seconds(), percentile(50), percentile(99), percentile(100), r.wrong.Load(), r.lost.Load())
	if r.wrong.Load()+r.lost.Load() > 0 {
		os.Exit(1)
	}
}

// A note is a request's body, and the digest of the right reply.
type note struct {
	body []byte
	want [sha256.Size]byte
}

// prepare takes the right replies from kaiseki run.
func (b benchmark) prepare() ([]note, error) {
	output := func(input []byte, args ...string) ([][]byte, error) {
		cmd := exec.Command(b.program, args...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		lines, err := cmd.Output()
		return slices.Collect(bytes.Lines(lines)), err
	}
	bodies, err := output(nil, "convert", b.notes)
	if err != nil {
		return nil, err
	}
	bodies = bodies[:min(len(bodies), b.requests)]
	replies, err := output(bytes.Join(bodies, nil), "run", b.pipeline, "--from", "jsonl")
	if err != nil {
		return nil, err
	}
	notes := make([]note, len(bodies))
	for i, body := range bodies {
		notes[i] = note{body, sha256.Sum256(replies[i])}
	}
	return notes, nil
}

type result struct {
	elapsed     time.Duration
	latencies   []time.Duration // sorted
	wrong, lost atomic.Int64
}

func (b benchmark) run() (*result, error) {
	notes, err := b.prepare()
	if err != nil {
		return nil, err
	}
	server, err := testprograms.StartServer(exec.Command(b.program, "serve", b.pipeline, "--listen", "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	defer server.Stop() //nolint:errcheck // the replies are what is measured
	before, err := server.Plugins()
	if err != nil {
		return nil, err
	}

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: b.clients}, Timeout: time.Minute}
	defer client.CloseIdleConnections()
	r := &result{latencies: make([]time.Duration, b.requests)}
	var sent atomic.Int64
	var killErr error
	var clients sync.WaitGroup
	start := time.Now()
	for range b.clients {
		clients.Go(func() {
			for i := int(sent.Add(1)) - 1; i < b.requests; i = int(sent.Add(1)) - 1 {
				if i == b.requests/2 {
					killErr = before[0].Kill()
				}
				r.latencies[i] = r.send(client, server.URL+"/v1/pipelines/"+b.pipeline, notes[i%len(notes)])
			}
		})
	}
	clients.Wait()
	r.elapsed = time.Since(start)
	slices.Sort(r.latencies)

	after, err := server.Plugins()
	if err == nil && after[0].Pid == before[0].Pid {
		err = errors.New("the plugin was not restarted")
	}
	return r, errors.Join(killErr, err)
}

// send makes one request, with no retry, and returns how long it took.
func (r *result) send(client *http.Client, url string, n note) time.Duration {
	start := time.Now()
	response, err := client.Post(url, "application/json", bytes.NewReader(n.body))
	digest := sha256.New()
	if err == nil {
		_, err = io.Copy(digest, response.Body)
		response.Body.Close()
	}
	if err != nil || response.StatusCode != http.StatusOK {
		r.lost.Add(1)
	} else if !bytes.Equal(digest.Sum(nil), n.want[:]) {
		r.wrong.Add(1)
	}
	return time.Since(start)
}

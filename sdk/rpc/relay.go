package rpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A relay is a plugin's standard error. It passes hclog's JSON lines to the host's log, less
// any quotation of the documents that the plugin holds. Other lines, such as a panic's,
// are kept for an error message only while the plugin has seen no document.
type relay struct {
	logger hclog.Logger
	line   []byte // Write's own

	mu sync.Mutex
	// held has the batches in flight and the last few before them, since a line can arrive after its reply.
	held       []*heldBatch
	seenText   bool
	lastLine   string
	panicPlace string
}

type heldBatch struct {
	texts    []string
	released bool
}

const (
	longestLogLine    = 16 << 10
	batchesRemembered = 4
)

func textsOf(docs []*sdk.Document) []string {
	texts := make([]string, len(docs))
	for i, d := range docs {
		texts[i] = d.Text
	}
	return texts
}

// hold notes that the plugin has these documents, until release is called.
func (r *relay) hold(docs []*sdk.Document) (release func()) {
	batch := &heldBatch{texts: textsOf(docs)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seenText, r.lastLine = true, ""
	recent := len(r.held) - batchesRemembered
	r.held = append(slices.DeleteFunc(r.held, func(b *heldBatch) bool {
		recent--
		return b.released && recent >= 0
	}), batch)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		batch.released = true
	}
}

func (r *relay) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		r.line = append(r.line, piece[:min(len(piece), longestLogLine-len(r.line))]...)
		if piece[len(piece)-1] == '\n' {
			r.pass(r.line)
			r.line = r.line[:0]
		}
	}
	return len(data), nil
}

func (r *relay) pass(line []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var entry map[string]any
	if json.Unmarshal(line, &entry) != nil || entry["@message"] == nil {
		text := strings.TrimSpace(string(line))
		if r.panicPlace == "" {
			r.panicPlace = stackPlace(string(line))
		}
		if !r.seenText && text != "" && r.panicPlace == "" {
			r.lastLine = text
		}
		return
	}
	level := hclog.LevelFromString(fmt.Sprint(entry["@level"]))
	if level < r.logger.GetLevel() {
		return
	}
	var texts []string
	for _, batch := range r.held {
		texts = append(texts, batch.texts...)
	}
	var pairs []any
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		if !strings.HasPrefix(key, "@") {
			pairs = append(pairs, redactTexts(key, texts), redactTexts(fmt.Sprint(entry[key]), texts))
		}
	}
	r.logger.Log(level, redactTexts(fmt.Sprint(entry["@message"]), texts), pairs...)
}

// lastWords is what can safely be said of a plugin's end, to follow a message.
func (r *relay) lastWords() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var words string
	if r.panicPlace != "" {
		words = " in a panic at " + r.panicPlace
	}
	if r.lastLine != "" {
		words += ": " + redactTexts(r.lastLine, nil)
	}
	return words
}

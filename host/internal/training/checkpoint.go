package training

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/kaiseki-nlp/kaiseki/host/internal/atomicfile"
)

// A checkpoint is the file that holds a trainer's state, behind a digest of that
// state and of the job: one test then refuses both another job's file and a damaged one.
type checkpoint struct {
	path        string
	fingerprint []byte
}

func (c checkpoint) seal(state []byte) []byte {
	digest := sha256.New()
	digest.Write(c.fingerprint)
	digest.Write(state)
	return digest.Sum(nil)
}

// load returns the state to resume from, if any. stale says that there is a file which does not serve.
func (c checkpoint) load() (state []byte, stale bool) {
	data, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false
	}
	if len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], c.seal(data[sha256.Size:])) {
		return nil, true
	}
	return data[sha256.Size:], false
}

// Checkpoint replaces the file.
func (c checkpoint) Checkpoint(state []byte) error {
	file, err := atomicfile.Create(context.Background(), c.path, 0o600)
	if err != nil {
		return fmt.Errorf("write the checkpoint: %w", err)
	}
	defer file.Discard()
	for _, part := range [][]byte{c.seal(state), state} {
		if _, err := file.Write(part); err != nil {
			return fmt.Errorf("write the checkpoint: %w", err)
		}
	}
	return file.Commit()
}

func (c checkpoint) remove() error {
	if err := os.Remove(c.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

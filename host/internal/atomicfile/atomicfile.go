// Package atomicfile writes a file that takes its name only when it is whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is written like any other. Call Commit to keep it, and Discard in any case.
type File struct {
	*os.File
	// path is the name to take, or "" for a device or pipe, which is written directly.
	path string
	// temporary is the name until then, or "" while the file has none at all.
	temporary string
}

// Create starts a file that will replace path, with that file's permissions if there is one and else with perm.
func Create(path string, perm fs.FileMode) (*File, error) {
	old, err := os.Stat(path)
	exists := err == nil
	if exists {
		// This also refuses a folder, a read-only file, and on Windows one that is open in Excel, before the work is done.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		if !old.Mode().IsRegular() {
			return &File{File: file}, nil
		}
		file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		perm = old.Mode().Perm()
	}
	f := &File{path: path}
	if f.File, err = openUnnamed(filepath.Dir(path), perm); err != nil {
		f.temporary = temporaryName(path)
		f.File, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	if exists {
		_ = f.Chmod(perm) // undoes the umask, where the file system has permissions
	}
	return f, nil
}

func temporaryName(path string) string {
	return filepath.Join(filepath.Dir(path), "kaiseki-"+rand.Text()[:8]+".unfinished")
}

// Commit gives the file its name.
func (f *File) Commit() error {
	if f.path == "" {
		return f.Close()
	}
	if err := f.Sync(); err != nil {
		return err
	}
	if f.temporary == "" {
		f.temporary = temporaryName(f.path)
		if err := link(f.File, f.temporary); err != nil {
			return fmt.Errorf("write %s: %w", f.path, err)
		}
	}
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.temporary, f.path)
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	f.Close()
	if f.temporary != "" {
		os.Remove(f.temporary)
	}
}

// Package atomicfile writes a file or folder that takes its name only when it is whole.
package atomicfile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is written like any other. Call Commit to keep it, and Discard in any case.
type File struct {
	*os.File
	// path is the name to take, or "" for a device, pipe or descriptor, which is written directly.
	path string
	// temporary is the name until then, or "" while the file has none at all.
	temporary string
	// refill says that the old file is to take the content, since a new one cannot have its owner.
	refill bool
}

// Create starts a file that will replace path. It has the owner and permissions of the file that is there, or else perm.
// A named pipe makes it wait for a reader, until ctx is done.
func Create(ctx context.Context, path string, perm fs.FileMode) (*File, error) {
	target, descriptor, err := follow(path)
	if err != nil || descriptor != nil {
		return &File{File: descriptor}, err
	}
	old, err := os.Stat(path)
	if err != nil {
		return createBeside(target, perm)
	}
	// This also refuses a folder, a read-only file, and on Windows one that is open in Excel, before the work is done.
	file, err := openToWrite(ctx, path)
	if err != nil || !old.Mode().IsRegular() {
		return &File{File: file}, err
	}
	file.Close()
	f, err := createBeside(target, 0o600)
	if err == nil {
		f.refill = !takeAfter(f.File, target, old)
	}
	return f, err
}

// IsDescriptor reports whether a path stands for a file that is open already, as /dev/stdout does. Create adds to such a file.
func IsDescriptor(path string) bool {
	_, descriptor, _ := follow(path)
	return descriptor != nil && descriptor.Close() == nil
}

// follow returns the path that a chain of symbolic links ends in, which need not exist, or the descriptor that it stands for.
func follow(path string) (string, *os.File, error) {
	const longestChain = 40
	for range longestChain {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return path, nil, nil //nolint:nilerr // creating the file will say what is wrong with its folder
		}
		path = filepath.Join(dir, name)
		if descriptor, err := inherited(path); descriptor != nil || err != nil {
			return "", descriptor, err
		}
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil, nil //nolint:nilerr // it is no link
		}
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next
		}
	}
	return "", nil, fmt.Errorf("%s: the symbolic links form a loop", path)
}

func openToWrite(ctx context.Context, path string) (*os.File, error) {
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func createBeside(path string, perm fs.FileMode) (f *File, err error) {
	f = &File{path: path}
	if f.File, err = openUnnamed(filepath.Dir(path), perm); err != nil {
		f.temporary = temporaryName(path)
		f.File, err = os.OpenFile(f.temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write in the folder %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	return f, nil
}

// takeAfter gives a file the owner and permissions of the old one at path, and reports whether it could.
func takeAfter(file *os.File, path string, old fs.FileInfo) bool {
	if copyOwner(file, old) != nil {
		return false
	}
	copyAttributes(file, path)
	_ = file.Chmod(old.Mode()) // a file system may have no permissions
	return true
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
	if f.refill {
		return f.copyOverOld()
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

func (f *File) copyOverOld() error {
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return err
	}
	old, err := os.OpenFile(f.path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(old, f.File)
	return errors.Join(err, old.Sync(), old.Close())
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	f.Close()
	if f.temporary != "" {
		os.Remove(f.temporary)
	}
}

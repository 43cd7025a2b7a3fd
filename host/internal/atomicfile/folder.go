package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Folder is a set of new files that stay only if all of them are written. Call Commit to keep them, and Discard in any case.
type Folder struct {
	path    string
	created bool
	files   []string
}

// CreateFolder starts filling path, which must be new or empty: files of the same names may hold someone's work.
func CreateFolder(path string) (*Folder, error) {
	err := os.Mkdir(path, 0o777)
	if errors.Is(err, fs.ErrExist) {
		if entries, err := os.ReadDir(path); err != nil || len(entries) > 0 {
			return nil, fmt.Errorf("%s is there already; name a new or empty folder", path)
		}
		return &Folder{path: path}, nil
	}
	return &Folder{path: path, created: true}, err
}

// Add writes a file of the folder.
func (f *Folder) Add(name string, content []byte) error {
	file, err := os.OpenFile(filepath.Join(f.path, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	f.files = append(f.files, file.Name())
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Commit keeps the files.
func (f *Folder) Commit() error {
	f.files, f.created = nil, false
	return nil
}

// Discard removes what was written, unless it was committed.
func (f *Folder) Discard() {
	for _, path := range f.files {
		os.Remove(path)
	}
	if f.created {
		os.Remove(f.path)
	}
}

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Folder is a set of new files that appear together. Call Commit to keep them, and Discard in any case.
type Folder struct {
	path string
	// spool holds the files end to end until Commit, so that a killed run leaves as little of them as of a File.
	spool   *File
	entries []entry
}

type entry struct {
	name string
	size int64
}

// CreateFolder starts filling path, which must be new or empty: files of the same names may hold someone's work.
func CreateFolder(path string) (*Folder, error) {
	f := &Folder{path: filepath.Clean(path)}
	beside := f.path
	entries, err := os.ReadDir(path)
	switch {
	case err == nil && len(entries) == 0:
		beside = filepath.Join(path, "spool")
	case !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is there already; name a new or empty folder", path)
	}
	f.spool, err = createBeside(beside, 0o600)
	return f, err
}

// Add adds a file to the folder.
func (f *Folder) Add(name string, content []byte) error {
	f.entries = append(f.entries, entry{name, int64(len(content))})
	_, err := f.spool.Write(content)
	return err
}

// Commit writes the files in a folder beside the final one, and gives that its name.
// An empty folder that cannot be replaced, such as the current one or a mount point, is filled where it is.
func (f *Folder) Commit() error {
	staged := temporaryName(f.path)
	old, err := os.Lstat(f.path)
	if exists := err == nil; !exists {
		if err := os.Mkdir(staged, 0o777); err != nil {
			return err
		}
	} else if isCurrent(old) || !old.IsDir() || os.Rename(f.path, staged) != nil {
		return f.unpack(f.path)
	}
	// A folder that was there has moved aside to be filled, and so keeps its owner and permissions.
	if err := f.unpack(staged); err != nil && old == nil {
		return errors.Join(err, os.Remove(staged))
	} else if err != nil {
		return errors.Join(err, os.Rename(staged, f.path))
	}
	return os.Rename(staged, f.path)
}

func isCurrent(folder fs.FileInfo) bool {
	current, err := os.Stat(".")
	return err == nil && os.SameFile(current, folder)
}

// unpack writes all the files in dir, or none.
func (f *Folder) unpack(dir string) error {
	if _, err := f.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	var written []string
	for _, e := range f.entries {
		file, err := os.OpenFile(filepath.Join(dir, e.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			written = append(written, file.Name())
			_, err = io.CopyN(file, f.spool.File, e.size)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			for _, path := range written {
				os.Remove(path)
			}
			return err
		}
	}
	return nil
}

// Discard removes what was written, unless it was committed.
func (f *Folder) Discard() { f.spool.Discard() }

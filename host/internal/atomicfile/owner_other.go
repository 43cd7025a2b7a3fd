//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) error { return nil }

func inherited(string) (*os.File, error) { return nil, nil }

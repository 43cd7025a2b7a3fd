package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"strings"
	"time"
)

// modified is every file's time, so that the same source gives the same checksums.
var modified = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// writeArchive returns the SHA-256 of what it wrote.
func writeArchive(path string, entries []entry) ([]byte, error) {
	pack := writeZip
	if strings.HasSuffix(path, ".tar.gz") {
		pack = writeTar
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	err = pack(io.MultiWriter(file, digest), entries)
	return digest.Sum(nil), errors.Join(err, file.Close())
}

func writeTar(w io.Writer, entries []entry) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	for _, e := range entries {
		if err := archive.WriteHeader(&tar.Header{Name: e.name, Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: modified}); err != nil {
			return err
		}
		if _, err := archive.Write(e.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), packed.Close())
}

func writeZip(w io.Writer, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}

package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
)

func TestEachSystemGetsItsLauncher(t *testing.T) {
	for system, name := range map[string]string{"windows": "start-kaiseki.cmd", "darwin": "start-kaiseki.command", "linux": "start-kaiseki.sh"} {
		entries, err := target{system: system}.launcher()
		if err != nil {
			t.Fatal(err)
		}
		var packed bytes.Buffer
		if err := writeZip(&packed, entries); err != nil {
			t.Fatal(err)
		}
		archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
		if err != nil {
			t.Fatal(err)
		}
		if found, _ := fs.Glob(archive, "*"); strings.Join(found, " ") != "dictionaries "+name {
			t.Fatalf("%s gets %v", system, found)
		}
		script, _ := fs.ReadFile(archive, name)
		info, _ := fs.Stat(archive, name)
		crlf, executable := bytes.Contains(script, []byte("\r\n")), info.Mode()&0o100 != 0
		if windows := system == "windows"; crlf != windows || executable == windows {
			t.Errorf("%s: CRLF is %v and the mode %v", name, crlf, info.Mode())
		}
	}
}

func TestVersionsAreSpeltAsPythonDoes(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.0": "1.2.0", "v1.2.0-3-gabc1234-dirty": "1.2.0+3.gabc1234.dirty", "1aa0ed8": "0+1aa0ed8", "devel": "0+devel",
	} {
		if got := pythonVersion(version); got != want {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

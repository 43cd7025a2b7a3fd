// Command dist builds the release archives and their checksums, or the Python wheels. Run it at the repository's root:
//
//	go run ./tools/dist [-wheel] [-version v1.0.0] [OS/ARCH...]
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	version := flag.String("version", "", "the version that the programs report (default: git's name for the checkout, or devel)")
	folder := flag.String("o", "dist", "the folder to write to")
	wheels := flag.Bool("wheel", false, "build Python wheels in place of archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	// A source archive has no git, or lies inside some other checkout.
	described, _ := exec.Command("git", "--git-dir=.git", "describe", "--tags", "--always", "--dirty").Output()
	if err := release(*folder, cmp.Or(*version, strings.TrimSpace(string(described)), "devel"), targets, *wheels); err != nil {
		log.Fatal(err)
	}
}

// release prints the path of each file that it writes.
func release(folder, version string, targets []string, wheels bool) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, name := range targets {
		if name == "this" {
			name = runtime.GOOS + "/" + runtime.GOARCH
		}
		system, processor, _ := strings.Cut(name, "/")
		t := target{system, processor}
		if processor == "" || wheels && platforms[t] == nil {
			return fmt.Errorf("%s is no target; choose from this, %s", name, strings.Join(allTargets, ", "))
		}
		build := t.archive
		if wheels {
			build = t.wheel
		}
		file, entries, err := build(version)
		if err != nil {
			return err
		}
		sum, err := writeArchive(filepath.Join(folder, file), entries)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum, file)
		fmt.Println(filepath.Join(folder, file))
	}
	if wheels {
		return nil // a wheel holds the checksums of its files
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o666)
}

type target struct{ system, processor string }

// goTool runs the go command for the target. Without cgo the programs need no library of
// the system's, and without the workspace they get the versions that `go install` would.
func (t target) goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.processor, "CGO_ENABLED=0", "GOWORK=off")
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], t.system, t.processor, err)
	}
	return strings.TrimSpace(string(output)), nil
}

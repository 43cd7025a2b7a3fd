// Command dist builds the release archives and their checksums. Run it at the repository's root:
//
//	go run ./tools/dist -version v1.0.0 [OS/ARCH...]
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	version := flag.String("version", "devel", "the version that the programs report")
	folder := flag.String("o", "dist", "the folder for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*folder, *version, targets); err != nil {
		log.Fatal(err)
	}
}

func release(folder, version string, targets []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, name := range targets {
		system, processor, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("%s is no target; choose from %s", name, strings.Join(allTargets, ", "))
		}
		entries, err := target{system, processor}.contents(version)
		if err != nil {
			return err
		}
		top := fmt.Sprintf("kaiseki-%s-%s-%s", version, system, processor)
		archive, pack := top+".tar.gz", writeTar
		if system == "windows" {
			archive, pack = top+".zip", writeZip
		}
		sum, err := writeArchive(filepath.Join(folder, archive), top, entries, pack)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum, archive)
		log.Print(filepath.Join(folder, archive))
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

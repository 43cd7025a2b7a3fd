package main

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An entry is one file of an archive.
type entry struct {
	name string
	mode fs.FileMode
	data []byte
}

// archive returns the name and the contents of the target's release archive.
func (t target) archive(version string) (string, []entry, error) {
	top := fmt.Sprintf("kaiseki-%s-%s-%s", version, t.system, t.processor)
	var all []entry
	for _, part := range []func() ([]entry, error){
		func() ([]entry, error) { return t.programs(version) }, t.launcher, t.licences,
		func() ([]entry, error) { return tracked(manualFile.MatchString) },
	} {
		entries, err := part()
		if err != nil {
			return "", nil, err
		}
		for _, e := range entries {
			all = append(all, entry{top + "/" + e.name, e.mode, e.data})
		}
	}
	if t.system == "windows" {
		return top + ".zip", all, nil
	}
	return top + ".tar.gz", all, nil
}

func (t target) programs(version string) ([]entry, error) {
	dir, err := os.MkdirTemp("", "kaiseki-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	linker := "-s -w -X github.com/kaiseki-nlp/kaiseki/host/internal/cli.release=" + version
	if _, err := t.goTool("build", "-trimpath", "-ldflags", linker, "-o", dir, "./..."); err != nil {
		return nil, err
	}
	entries, err := readAll(os.DirFS(dir), func(string) bool { return true })
	for i := range entries {
		entries[i].mode = 0o755
	}
	return entries, err
}

//go:embed files
var files embed.FS

// launcher returns the script that opens the page, and the folder that it finds dictionaries in.
func (t target) launcher() ([]entry, error) {
	root, err := fs.Sub(files, "files")
	if err != nil {
		return nil, err
	}
	windows := t.system == "windows"
	entries, err := readAll(root, func(name string) bool { return path.Ext(name) == ".txt" || windows == (path.Ext(name) == ".cmd") })
	for i, e := range entries {
		switch {
		case windows:
			entries[i].data = bytes.ReplaceAll(e.data, []byte("\n"), []byte("\r\n"))
		case path.Ext(e.name) == ".sh":
			if entries[i].mode = 0o755; t.system == "darwin" {
				entries[i].name = strings.TrimSuffix(e.name, ".sh") + ".command" // which Finder runs
			}
		}
	}
	return entries, err
}

var licenceFile = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)[^/]*$`)

// licences gathers the terms of Go and of every module that the programs link.
func (t target) licences() ([]entry, error) {
	listed, err := t.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}", "./...")
	if err != nil {
		return nil, err
	}
	goRoot, err := t.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules := strings.FieldsFunc(listed, func(r rune) bool { return r == '\n' })
	slices.Sort(modules)
	var text bytes.Buffer
	for _, module := range append(slices.Compact(modules), "Go "+goRoot) {
		name, dir, _ := strings.Cut(module, " ")
		found, err := readAll(os.DirFS(dir), licenceFile.MatchString)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", name, dir)
		}
		for _, file := range found {
			fmt.Fprintf(&text, "======== %s: %s ========\n\n%s\n\n", name, file.name, bytes.TrimSpace(file.data))
		}
	}
	return []entry{{"THIRD-PARTY-LICENSES.txt", 0o644, text.Bytes()}}, nil
}

// manualFile matches the notices, docs, model cards, examples and Python package, which lie as in the repository so that links hold.
var manualFile = regexp.MustCompile(`^(LICENSE|NOTICE.*|[^/]+\.md|(docs|examples|python/kaiseki)/.+|pipelines/.+\.yaml|plugins/\w+/models/[^/]+\.md)$`)

// tracked returns those of the repository's files that are wanted.
func tracked(wanted func(name string) bool) ([]entry, error) {
	// In a checkout only what git tracks is shipped, since a folder of examples is where people try their own notes.
	listed, err := exec.Command("git", "ls-files", "-z").Output()
	inCheckout := err == nil && len(listed) > 0
	names := strings.Split(string(listed), "\x00")
	return readAll(os.DirFS("."), func(name string) bool {
		return wanted(name) && (!inCheckout || slices.Contains(names, name))
	})
}

// readAll reads the regular files of root that are wanted, in the order of their names.
func readAll(root fs.FS, wanted func(name string) bool) (entries []entry, err error) {
	err = fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() || !wanted(name) {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(root, name)
		entries = append(entries, entry{name, 0o644 | info.Mode()&0o111, data})
		return err
	})
	return entries, err
}

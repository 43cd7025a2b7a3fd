package supervisor

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
)

const executablePrefix = "kaiseki-"

var pluginName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]*$`)

// A SearchPath is the folders that plugins are looked for in, in order.
type SearchPath []string

// NewSearchPath returns first, then the folders of KAISEKI_PLUGIN_PATH, the host's own, and those of PATH.
func NewSearchPath(first ...string) SearchPath {
	var path SearchPath
	for _, dir := range slices.Concat(first, filepath.SplitList(os.Getenv("KAISEKI_PLUGIN_PATH"))) {
		if absolute, err := filepath.Abs(dir); err == nil && dir != "" {
			path = append(path, absolute)
		}
	}
	if host, err := os.Executable(); err == nil {
		path = append(path, filepath.Dir(host))
		if target, err := filepath.EvalSymlinks(host); err == nil {
			path = append(path, filepath.Dir(target))
		}
	}
	// An empty or relative entry of PATH would find a program that came with a stranger's data in the current folder.
	return append(path, slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })...)
}

// Find returns the executable of the plugin of that name.
func (p SearchPath) Find(name string) (string, error) {
	if !pluginName.MatchString(name) {
		return "", errors.New("a plugin is named by letters, digits, - and _, never by a path or a command; `kaiseki plugins` lists them")
	}
	for _, dir := range p {
		if path, err := exec.LookPath(filepath.Join(dir, executablePrefix+name)); err == nil {
			return path, nil
		}
	}
	message := fmt.Sprintf("unknown plugin %q", name)
	if installed := p.Installed(); len(installed) > 0 {
		message = config.Unknown("plugin", name, installed)
	}
	if !strings.HasSuffix(message, "?") {
		message += fmt.Sprintf("; to add it, put %s%s beside kaiseki, or in a folder of KAISEKI_PLUGIN_PATH or PATH", executablePrefix, name)
	}
	return "", errors.New(message)
}

// Installed returns the names of all plugins, sorted.
func (p SearchPath) Installed() []string {
	var names []string
	for _, dir := range p {
		entries, _ := os.ReadDir(dir) // PATH often lists folders that are not there
		for _, entry := range entries {
			name, ok := strings.CutPrefix(entry.Name(), executablePrefix)
			if runtime.GOOS == "windows" {
				name = strings.TrimSuffix(name, filepath.Ext(name))
			}
			if !ok || !pluginName.MatchString(name) {
				continue
			}
			if _, err := exec.LookPath(filepath.Join(dir, executablePrefix+name)); err == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// SHA256 returns a file's digest in hexadecimal.
func SHA256(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", digest.Sum(nil)), nil
}

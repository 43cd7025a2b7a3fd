package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// inCI is set by a file with the build tag ci.
var inCI bool

var (
	codeBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	fileTitle = regexp.MustCompile(`title="([^"]+)"`)
	command   = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// TestDocs runs the commands of every page, as docs/contributing.md describes.
func TestDocs(t *testing.T) {
	root := testprograms.Root()
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		source, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(source), "```console") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			for _, block := range codeBlock.FindAllStringSubmatch(string(source), -1) {
				info, body := block[1], block[2]
				if title := fileTitle.FindStringSubmatch(info); title != nil {
					sh.write(title[1], body)
				} else if info == "console" || info == "console ci" && inCI {
					sh.runBlock(body)
				}
			}
		})
	}
}

// A shell runs one page's commands, each where the last left its folder and variables.
type shell struct {
	t *testing.T
	// state is a script that restores them.
	state string
}

func newShell(t *testing.T) *shell {
	dir := t.TempDir()
	for _, folder := range []string{"examples", "pipelines"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(testprograms.Root(), folder))); err != nil {
			t.Fatal(err)
		}
	}
	sh := &shell{t: t, state: filepath.Join(t.TempDir(), "state")}
	state := "cd '" + dir + "'; export KAISEKI='" + testprograms.Root() + "' PYTHONPATH='" + testprograms.Root() + "/python' PATH='" + testprograms.Dir(t) + "':\"$PATH\""
	if err := os.WriteFile(sh.state, []byte(state), 0o600); err != nil {
		t.Fatal(err)
	}
	return sh
}

func (sh *shell) run(line, stdin string) (string, error) {
	const script = `. "$0"; trap '{ export -p; printf "cd %q\n" "$PWD"; } >"$0"' EXIT; set -e; eval "$1"`
	cmd := exec.CommandContext(sh.t.Context(), "bash", "-c", script, sh.state, line)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (sh *shell) write(name, contents string) {
	if output, err := sh.run("mkdir -p \"$(dirname '"+name+"')\"; cat >'"+name+"'", contents); err != nil {
		sh.t.Fatalf("write %s: %v\n%s", name, err, output)
	}
}

func (sh *shell) runBlock(block string) {
	shown := command.Split(block, -1)[1:]
	for i, match := range command.FindAllStringSubmatch(block, -1) {
		line, _, mustFail := strings.Cut(match[1], "# fails")
		output, err := sh.run(line, "")
		if (err != nil) != mustFail {
			sh.t.Fatalf("$ %s\nended with: %v\n%s", match[1], err, output)
		}
		rest := strings.Join(strings.Fields(output), " ")
		for want := range strings.Lines(shown[i]) {
			for piece := range strings.SplitSeq(want, "...") {
				var found bool
				if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(piece), " ")); !found {
					sh.t.Fatalf("$ %s\nthe page shows: %sbut it printed:\n%s", match[1], want, output)
				}
			}
		}
	}
}

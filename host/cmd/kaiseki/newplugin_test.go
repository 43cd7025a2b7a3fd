//go:build ci

package main

import (
	"strconv"
	"strings"
	"testing"
)

// TestNewPluginAsANewcomerWould follows the README that `plugins new` writes, in an empty folder.
func TestNewPluginAsANewcomerWould(t *testing.T) {
	for name, flags := range map[string]string{"own copy of the sdk": "", "a checkout": `--sdk "$KAISEKI"`} {
		t.Run(name, func(t *testing.T) {
			newShell(t).runBlock(strings.NewReplacer("FOLDER", strconv.Quote(t.TempDir()), "FLAGS", flags).Replace(`
$ cd FOLDER && mkdir 'my work' && cd 'my work'
$ kaiseki plugins new my-terms FLAGS && cd my-terms
$ eval "$(sed -n '/^go test/,/kaiseki run/p' README.md)"
ok kaiseki-my-terms
checks passed, 0 skipped
"tokens":[...],"keywords":[..."text":"カルテ","script":"katakana"
$ go vet ./... && test -z "$(gofmt -l *.go)"
$ echo 'カルテを読む。' | kaiseki run pipeline.yaml --to pretty
keywords ... katakana
$ echo 'カルテを読む。' | kaiseki run pipeline.yaml --to csv
script ... katakana
$ sed -i 's/token.Start, token.End/token.Start, token.End+1/' plugin.go && go build -o bin/ .
$ kaiseki plugins test my-terms # fails
FAIL ... offsets count bytes
`))
		})
	}
}

package scaffold

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The commands of the tutorial build and run these sources, so code that it quotes from them works.
func TestTutorialQuotesRealCode(t *testing.T) {
	m, err := New("keywords", checkout)
	if err != nil {
		t.Fatal(err)
	}
	files, err := m.files()
	if err != nil {
		t.Fatal(err)
	}
	read := func(path string) string {
		data, err := os.ReadFile(checkout + "/" + path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	sources := files["main.go"] + files["plugin.go"] + files["plugin_test.go"] + read("examples/plugins/classifier/train.go")
	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```$").FindAllStringSubmatch(read("docs/plugins.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the tutorial has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(sources, block[1]) {
			t.Errorf("docs/plugins.md has code that no source does:\n%s", block[1])
		}
	}
}

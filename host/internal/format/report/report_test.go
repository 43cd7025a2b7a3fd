package report

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A message that is reworded without its entry would be in English again on the Japanese page.
func TestTheProgramStillHasEveryMessageThatIsTranslated(t *testing.T) {
	var sources strings.Builder
	for _, folder := range []string{"host", "sdk/table"} {
		err := filepath.WalkDir(filepath.Join(testprograms.Root(), folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			sources.Write(source)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	entries := regexp.MustCompile(`(?m)^  \["([^"]+)", "`).FindAllStringSubmatch(view("messages.js"), -1)
	if len(entries) < 50 {
		t.Fatalf("found only %d entries", len(entries))
	}
	for _, entry := range entries {
		if !strings.Contains(sources.String(), entry[1]) {
			t.Errorf("no message has the words %q; bring views/messages.js up to date", entry[1])
		}
	}
}

func TestTheViewsJoinIntoOneScript(t *testing.T) {
	script := bundle("standalone.js", map[string]bool{})
	if found := regexp.MustCompile(`(?m)^(import|export)\b.*|(?i:</script)|<!--`).FindString(script); found != "" {
		t.Errorf("the script has %s", found)
	}
	declared := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:const|let|class|(?:async )?function) ([\w$]+)`).FindAllStringSubmatch(script, -1) {
		if declared[match[1]] {
			t.Errorf("two views declare %s", match[1])
		}
		declared[match[1]] = true
	}
}

func TestNumbersStayRightAfterTheDigestForgets(t *testing.T) {
	var digest Digest
	var cells []cell
	for i := range mostRemembered + 10 {
		ward := "ward " + strconv.Itoa(i%3)
		note, err := digest.Note(&sdk.Document{ID: "n" + strconv.Itoa(i), Meta: []sdk.Field{{Name: "ward", Value: ward}}})
		if err != nil {
			t.Fatal(err)
		}
		if cells = append(cells, note.NewCells...); cells[note.Cells[1]].Key != ward {
			t.Fatalf("note %d is in %q, want %q", i, cells[note.Cells[1]].Key, ward)
		}
	}
	if len(digest.cells.known) > 100 {
		t.Errorf("the digest remembers %d cells", len(digest.cells.known))
	}
}

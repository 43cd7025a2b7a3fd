// Package primer holds the invented, model-labelled sentences from which char-plus learns how
// notes are written, which a corpus of case reports cannot teach.
package primer

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

//go:embed texts/*.txt
var files embed.FS

var certainties = map[string]string{"": "positive", "n": "negative", "s": "suspected", "g": "general"}

// Documents returns a document for each line of the files in texts/ but their comments, which start with //.
func Documents() ([]*sdk.Document, error) {
	paths, err := fs.Glob(files, "texts/*.txt")
	if err != nil {
		return nil, err
	}
	var docs []*sdk.Document
	for _, path := range paths {
		source, err := files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(strings.TrimSpace(string(source)), "\n") {
			if strings.HasPrefix(line, "//") {
				continue
			}
			doc, err := Parse(line)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
			docs = append(docs, doc)
		}
	}
	return docs, nil
}

// Parse returns the document of a text whose findings are marked: [頭痛] is
// positive, and [頭痛|n], [頭痛|s] and [頭痛|g] are negative, suspected and general.
func Parse(marked string) (*sdk.Document, error) {
	var plain strings.Builder
	var ranges []sdk.Range
	var values []string
	for {
		before, rest, found := strings.Cut(marked, "[")
		plain.WriteString(before)
		if !found {
			break
		}
		inside, rest, closed := strings.Cut(rest, "]")
		name, letter, _ := strings.Cut(inside, "|")
		if !closed || certainties[letter] == "" {
			return nil, fmt.Errorf("finding %d is not marked as [name] or [name|n], with n, s or g", len(ranges)+1)
		}
		ranges = append(ranges, sdk.Range{Start: plain.Len(), End: plain.Len() + len(name)})
		values = append(values, certainties[letter])
		plain.WriteString(name)
		marked = rest
	}
	doc := &sdk.Document{Text: plain.String()}
	findings := doc.NewLayer(sdk.LayerSpec{Name: "findings", Attributes: []sdk.Attribute{{Name: "certainty", Type: sdk.String}}})
	findings.Extend(ranges)
	copy(findings.Strings("certainty"), values)
	return doc, nil
}

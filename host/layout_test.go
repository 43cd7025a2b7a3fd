package host_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachSource calls visit with each of the host's files of these kinds, tests aside.
func eachSource(t *testing.T, extensions string, visit func(name, content string)) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/") ||
			strings.Contains(name, "node_modules/") || !slices.Contains(strings.Fields(extensions), path.Ext(name)) {
			return err
		}
		content, err := os.ReadFile(name)
		visit(name, string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoPackageIsOverThreeThousandLines(t *testing.T) {
	lines := map[string]int{}
	eachSource(t, ".go", func(name, content string) { lines[path.Dir(name)] += strings.Count(content, "\n") })
	for dir, count := range lines {
		if count > 3000 {
			t.Errorf("%s has %d lines; split it by its jobs", dir, count)
		}
	}
}

// fixedByAFormat lists the code whose words an outside format, or a released file, fixes.
var fixedByAFormat = []string{
	"internal/format/corpus/", "internal/format/markup/", "internal/format/omop/", "internal/format/treebank/", "internal/format/triples/",
	"internal/format/format.go",            // the layer that each of those needs
	"internal/format/workbook/manifest.go", // workbooks of format 1
	"internal/format/tables/headings.go",   // what users head their columns with
}

var (
	domainWord = regexp.MustCompile(`(?i)名詞|動詞|助詞|形容詞|接尾辞|判定詞|所見|病名|患者|症状|薬剤|["'](ga|wo|ni)["']|` +
		`certainty|icd-?10|\bfindings\b|\bpredicates\b|\bdrugs?\b|\bpatients?\b|\bdiseases?\b`)
	scriptComment = regexp.MustCompile(`(?s:/\*.*?\*/)|(?s:<!--.*?-->)|(?m:(^|\s)//.*$)`)
)

// The host acts on a layer's schema. Comments and help may give examples, so only code and names are held to this.
func TestHostKnowsNoGrammarAndNoMedicine(t *testing.T) {
	eachSource(t, ".go .js .html .css", func(name, content string) {
		if slices.ContainsFunc(fixedByAFormat, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return
		}
		code := scriptComment.ReplaceAllString(content, "")
		if path.Ext(name) == ".go" {
			code = namesIn(content)
		}
		if words := domainWord.FindAllString(code, -1); words != nil {
			t.Errorf("%s has %q; put it in a schema of sdk/layers, or in a plugin", name, slices.Compact(slices.Sorted(slices.Values(words))))
		}
	})
}

// namesIn returns the identifiers of Go source, and its strings that are no sentence.
func namesIn(source string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	var names strings.Builder
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.IDENT || kind == token.STRING && strings.Count(text, " ") < 3 {
			names.WriteString(text + " ")
		}
	}
	return names.String()
}

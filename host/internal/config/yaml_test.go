package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSyntaxErrorsAreReportedWhereTheyAre(t *testing.T) {
	const versioned = "# ward\r\n%YAML 1.2\r\n---\r\nsteps:\r\n  - plugin: a\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(versioned)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, source, want string }{
		{"YAML 1.2", versioned, ""},
		{"YAML 1.2 after a byte order mark", "\uFEFF%YAML 1.2\n---\nsteps: [{plugin: a}]", ""},
		{"YAML 1.2 in UTF-16", utf16, ""},
		{"YAML 1.1", "%YAML 1.1\n---\nsteps: [{plugin: a}]", ""},
		{"a later version", "%YAML 2.0\n---\nsteps: [{plugin: a}]", ":1:1: not valid YAML"},
		{"too little indent", "steps:\n  - plugin: a\n    model: b\n - plugin: c\n", ":4:2: not valid YAML: did not find expected key; check the indent"},
		{"a key between two levels", "steps:\n  - plugin: a\n    model: b\n   name: c\n", ":4:4: not valid YAML"},
		{"too much indent", "steps:\n  - plugin: a\n    model: b\n      name: c\n", ":4:11: not valid YAML"},
		{"an open quote", "steps:\n  - plugin: 'a\n    model: b\n", ":2:13: not valid YAML"},
		{"a key with no colon", "steps:\n  - plugin: a\n    model\n    name: b\n", ":3:5: not valid YAML"},
		{"an unknown alias", "steps:\n  - plugin: a\n  - *b\n", ":3:5: not valid YAML"},
		{"Shift JIS", "steps:\n  - plugin: a\n    name: \x95\x61\n", ":3:11: not valid YAML: invalid leading UTF-8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.yaml")
			if err := os.WriteFile(path, []byte(c.source), 0o600); err != nil {
				t.Fatal(err)
			}
			var mistakes Mistakes
			ReadPipeline(Value{Text: path}, nil, &mistakes)
			if got := mistakes.Error(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

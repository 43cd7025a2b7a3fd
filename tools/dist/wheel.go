package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
)

// platforms gives the wheel's tags for each target. The programs use no library of the system's, so any Linux runs them.
var platforms = map[target][]string{
	{"linux", "amd64"}:   {"manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	{"linux", "arm64"}:   {"manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	{"darwin", "amd64"}:  {"macosx_12_0_x86_64"},
	{"darwin", "arm64"}:  {"macosx_12_0_arm64"},
	{"windows", "amd64"}: {"win_amd64"},
	{"windows", "arm64"}: {"win_arm64"},
}

const metadata = `Metadata-Version: 2.1
Name: kaiseki
Version: %s
Summary: Japanese text in; words, names, arguments and clinical findings out
License: Apache-2.0; NOTICE has the terms of the models' data
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
Provides-Extra: spacy
Requires-Dist: spacy>=3; extra == "spacy"
`

var (
	releaseNumber = regexp.MustCompile(`^v?(\d+(?:\.\d+)*)(?:$|[-+])`)
	notLocal      = regexp.MustCompile(`[^a-z0-9]+`)
)

// pythonVersion spells a version as Python's packaging does: v1.2.0 is 1.2.0, and whatever else it says comes after a +.
func pythonVersion(version string) string {
	number := "0"
	if m := releaseNumber.FindStringSubmatch(version); m != nil {
		number, version = m[1], version[len(m[0]):]
	}
	if local := strings.Trim(notLocal.ReplaceAllString(strings.ToLower(version), "."), "."); local != "" {
		return number + "+" + local
	}
	return number
}

// wheel returns the name and the contents of the target's wheel: the Python package, with the programs inside.
func (t target) wheel(version string) (string, []entry, error) {
	info := "kaiseki-" + pythonVersion(version) + ".dist-info/"
	var all []entry
	for _, part := range []struct {
		folder string
		read   func() ([]entry, error)
	}{
		{"", func() ([]entry, error) { return readAll(os.DirFS("python"), isPackageFile) }},
		{"kaiseki/bin/", func() ([]entry, error) { return t.programs(version) }},
		{info, t.licences},
		{info, func() ([]entry, error) { return tracked(licenceFile.MatchString) }},
	} {
		entries, err := part.read()
		if err != nil {
			return "", nil, err
		}
		for _, e := range entries {
			all = append(all, entry{part.folder + e.name, e.mode, e.data})
		}
	}
	wheel := "Wheel-Version: 1.0\nGenerator: kaiseki\nRoot-Is-Purelib: false\n"
	for _, platform := range platforms[t] {
		wheel += "Tag: py3-none-" + platform + "\n"
	}
	all = append(all,
		entry{info + "METADATA", 0o644, fmt.Appendf(nil, metadata, pythonVersion(version))},
		entry{info + "WHEEL", 0o644, []byte(wheel)},
		entry{info + "entry_points.txt", 0o644, []byte("[console_scripts]\nkaiseki = kaiseki.__main__:main\n")},
	)
	record := []byte(info + "RECORD,,\n")
	for _, e := range all {
		digest := sha256.Sum256(e.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", e.name, base64.RawURLEncoding.EncodeToString(digest[:]), len(e.data))
	}
	name := fmt.Sprintf("kaiseki-%s-py3-none-%s.whl", pythonVersion(version), strings.Join(platforms[t], "."))
	return name, append(all, entry{info + "RECORD", 0o644, record}), nil
}

func isPackageFile(name string) bool {
	return path.Dir(name) == "kaiseki" && (path.Ext(name) == ".py" || path.Ext(name) == ".typed")
}

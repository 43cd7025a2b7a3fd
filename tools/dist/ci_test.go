//go:build ci

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

const version = "v0.9.9"

// sh runs a script in dir, and returns its standard output.
func sh(t *testing.T, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", script)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, output, &stderr)
	}
	return string(output)
}

// TestInstall installs in every way from a copy of the checkout, and deletes the copy before it runs anything.
func TestInstall(t *testing.T) {
	scratch := t.TempDir()
	sh(t, scratch, `
		mkdir source
		git -C "$ROOT" ls-files -z --cached --others --exclude-standard | tar -C "$ROOT" --null --ignore-failed-read -cT - | tar -xC source
		cd source
		git init -q
		git -c core.compression=0 add -A
		git -c user.name=test -c user.email=test@localhost commit -qm Release
		git tag $VERSION
		echo 私物 >examples/untracked.txt

		make dist TARGETS=$TARGET
		mv dist ..
		# With the archive's flags, these two compile nothing again.
		export CGO_ENABLED=0 GOFLAGS="-trimpath -modcacherw"
		make install PREFIX="$PWD/../make"
		mkdir ../untagged
		git archive HEAD | tar -xC ../untagged

		cd ..
		make -C untagged wheel TARGETS=$TARGET
		"$KAISEKI_OLDEST_PYTHON" -m venv wheel
		wheel/bin/pip install -q --no-index untagged/dist/*.whl
		"$KAISEKI_PYTHON" -m venv --system-site-packages git
		git/bin/pip install -q --no-index "git+file://$PWD/source"
		export GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"
		export GOMODCACHE="$PWD/modules" GOBIN="$PWD/go/bin" GOPRIVATE=github.com/kaiseki-nlp GOSUMDB=off
		export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1
		export GIT_CONFIG_KEY_0="url.file://$PWD/source.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/kaiseki-nlp/kaiseki
		go install github.com/kaiseki-nlp/kaiseki/...@$VERSION
		rm -rf source untagged modules

		(cd dist; sha256sum --check SHA256SUMS)
		mkdir "解析 ツール"
		tar -xzf dist/*.tar.gz -C "解析 ツール"`,
		"ROOT="+testprograms.Root(), "VERSION="+version, "TARGET="+runtime.GOOS+"/"+runtime.GOARCH)
	unpacked := filepath.Join(scratch, "解析 ツール", "kaiseki-"+version+"-"+runtime.GOOS+"-"+runtime.GOARCH)

	for way, dir := range map[string]string{"make install": scratch + "/make/bin", "go install": scratch + "/go/bin", "archive": unpacked} {
		t.Run(way, func(t *testing.T) { checkMainJob(t, dir) })
	}
	t.Run("contents", func(t *testing.T) {
		sh(t, unpacked, `ls LICENSE NOTICE README.md docs/install.md examples/samples/demo.txt plugins/segmenter/models/pointwise.md
			grep -q hashicorp/go-plugin THIRD-PARTY-LICENSES.txt
			test ! -e examples/untracked.txt`)
	})
	t.Run("wheel", func(t *testing.T) { checkPython(t, scratch+"/wheel/bin", "test_pipeline test_plugin") })
	t.Run("pip from git", func(t *testing.T) { checkPython(t, scratch+"/git/bin", "test_extras") })
	t.Run("launcher", func(t *testing.T) { checkLauncher(t, unpacked) })
	t.Run("Spark", func(t *testing.T) {
		sh(t, scratch, `mv dist "配布 物"`)
		checkSpark(t, filepath.Join(scratch, "配布 物", filepath.Base(unpacked)+".tar.gz"))
	})
}

func checkMainJob(t *testing.T, dir string) {
	if got := sh(t, dir, "echo kaiseki*"); got != "kaiseki kaiseki-drgm-pas kaiseki-entities kaiseki-medex-crf kaiseki-medrecord kaiseki-parser kaiseki-segmenter\n" {
		t.Errorf("installed: %s", got)
	}
	if got := sh(t, dir, "./kaiseki --version"); !strings.Contains(got, version) {
		t.Errorf("--version: %s", got)
	}
	output := sh(t, t.TempDir(), `echo 太郎は薬を飲んで寝た。発熱はない。 | env -i "$DIR/kaiseki" run full`, "DIR="+dir)
	var doc struct {
		Predicates []struct{ Links []struct{ Role, Text string } }
		Findings   []struct{ Text, Certainty string }
	}
	if err := json.Unmarshal([]byte(output), &doc); err != nil {
		t.Fatal(err)
	}
	if len(doc.Predicates) == 0 || len(doc.Predicates[0].Links) == 0 || len(doc.Findings) != 1 || doc.Findings[0].Certainty != "negative" {
		t.Errorf("run full: %s", output)
	}
}

// checkPython runs some of the package's tests in a virtual environment, with nothing else on PATH.
func checkPython(t *testing.T, bin, tests string) {
	t.Parallel()
	const example = `
import kaiseki

with kaiseki.load("full") as nlp:
    print(nlp("薬を飲んだ。").tokens[2].lemma)
    for doc in nlp.pipe(["発熱はない。", "頭痛がある。"]):
        print([f.certainty for f in doc.findings])
`
	got := sh(t, t.TempDir(), `only() { env -i PATH="$BIN" LANG=C.UTF-8 PYTHONDONTWRITEBYTECODE=1 "$@"; }
		only python -c "$EXAMPLE"
		echo 薬を飲む | only kaiseki run segment --to wakati
		only PYTHONPATH="$TESTS" python -m unittest `+tests,
		"BIN="+bin, "EXAMPLE="+example, "TESTS="+filepath.Join(testprograms.Root(), "python", "tests"))
	if want := "飲む\n['negative']\n['positive']\n薬 を 飲む \n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkLauncher gives the launcher a dictionary in each of its folders, and a stand-in for the browser.
func checkLauncher(t *testing.T, unpacked string) {
	sh(t, unpacked, `
		echo 発熱,R509,発熱 >dictionaries/terms.csv
		touch 'dictionaries/~$terms.xlsx'
		echo 発熱,R508,発熱 | iconv -f utf-8 -t cp932 >dictionaries/cp932/master.csv
		mkdir browser
		mkfifo browser/address
		printf '#!/bin/sh\necho "$1" >"$(dirname "$0")/address"\n' >browser/xdg-open
		chmod +x browser/xdg-open`)
	launcher := exec.Command(filepath.Join(unpacked, "start-kaiseki.sh"))
	launcher.Dir, launcher.Env = t.TempDir(), []string{"PATH=" + filepath.Join(unpacked, "browser") + ":/usr/bin:/bin"}
	server := testprograms.Serve(t, launcher)
	if opened := sh(t, unpacked, "timeout 30 cat browser/address"); opened != server.URL+"/\n" {
		t.Errorf("the browser was sent to %s", opened)
	}
	for pipeline, code := range map[string]string{"clinical": "R509", "full": "R509", "clinical-master.csv": "R508"} {
		response, err := http.Post(server.URL+"/v1/pipelines/"+pipeline, "application/json", strings.NewReader(`{"text": "発熱はない。"}`))
		if err != nil {
			t.Fatal(err)
		}
		var doc struct{ Findings []struct{ ICD10 string } }
		err = json.NewDecoder(response.Body).Decode(&doc)
		if response.Body.Close(); err != nil || len(doc.Findings) != 1 || doc.Findings[0].ICD10 != code {
			t.Errorf("%s: got %+v, %v; want the code %s", pipeline, doc, err, code)
		}
	}
}

// checkSpark runs the Spark example's own checks on a few hundred notes.
func checkSpark(t *testing.T, archive string) {
	var notes []byte
	for day := range 300 {
		notes = fmt.Appendf(notes, `{"id": "%04d", "text": "入院%[1]d日目。\n薬を飲んで寝た。発熱はない。"}`+"\n", day)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "notes.jsonl"), notes, 0o600); err != nil {
		t.Fatal(err)
	}
	// Spark runs the first python3 on PATH, which need not be the one that has pyspark.
	sh(t, dir, `PATH=$(dirname "$(command -v spark-submit)"):$PATH
		spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false --conf spark.log.level=error "$CHECK" "$ARCHIVE" notes.jsonl`,
		"CHECK="+filepath.Join(testprograms.Root(), "examples", "spark", "check.py"), "ARCHIVE="+archive,
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=localhost", "SPARK_SCALA_VERSION=2.13", "PYTHONDONTWRITEBYTECODE=1")
}

//go:build ci

package pagetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// serveWithPlugin builds the plugin in a folder, and opens the page of a pipeline that uses it.
// It returns with it a function that runs a command which finds the plugin too.
func serveWithPlugin(t *testing.T, folder, pipeline string, env ...string) (tab, func(args ...string)) {
	t.Helper()
	bin := t.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(bin, "kaiseki-"+filepath.Base(folder)), ".")
	build.Dir, build.Env = folder, append(os.Environ(), env...)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	command := func(args ...string) *exec.Cmd {
		cmd := testprograms.Command(t, args...)
		cmd.Env = append(cmd.Env, "KAISEKI_PLUGIN_PATH="+bin)
		return cmd
	}
	return openServer(t, testprograms.Serve(t, command("serve", pipeline))), func(args ...string) {
		t.Helper()
		if output, err := command(args...).CombinedOutput(); err != nil {
			t.Fatalf("kaiseki %s: %v\n%s", args, err, output)
		}
	}
}

func TestANewPluginsLayerIsShownCountedAndCorrected(t *testing.T) {
	write := testprograms.Command(t, "plugins", "new", "my-terms", "--sdk", testprograms.Root())
	write.Dir = t.TempDir()
	if output, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	folder := filepath.Join(write.Dir, "my-terms")
	pipeline := filepath.Join(folder, "pipeline.yaml")
	p, run := serveWithPlugin(t, folder, pipeline, "GOWORK=off")
	p.say("カルテを読む。")
	p.shows(`[data-layer="keywords"] mark`, "カルテ katakana | 読む kanji")

	p.analyse(writeFile(t, "notes.csv", "部署,本文\n総務,カルテを読む。\n経理,カルテがある。\n総務,本を読む。\n"))
	p.includes("#ranking tbody tr", "カルテ 2 2")
	p.press("#ranking label", "カルテ")
	p.click("#list .mention")
	p.click("#delete")
	p.shows("#by-group .bar-row", "経理: 1 / 1 | 総務: 0 / 2")
	p.click("#close")
	book, reportFile := p.download("#download-xlsx", "corrected.xlsx"), filepath.Join(t.TempDir(), "report.html")
	run("eval", pipeline, book)
	run("convert", book, "-o", reportFile)
	report := openReport(t, reportFile)
	report.includes("#ranking tbody tr", "カルテ 1 1")
	report.click("#list .mention")
	report.shows("#note .current", "読む kanji")
}

func TestAnExamplePluginsLabelsAndLinksAreShownCountedAndCorrected(t *testing.T) {
	folder := filepath.Join(testprograms.Root(), "examples", "plugins", "quantities")
	pipeline := filepath.Join(folder, "pipeline.yaml")
	p, run := serveWithPlugin(t, folder, pipeline)
	p.say("卵を2個と、砂糖を約30g混ぜる。")
	p.shows(`[data-layer="quantities"] mark`, "2個 count | 約30g weight · approximate")
	p.joins("2個: of → 卵", "卵", "2個")
	p.click("#language")
	p.shows(`[data-layer="quantities"] :is(h2, .arc)`, "数量 | 2個: 対象 → 卵 | 約30g: 対象 → 砂糖")

	p.analyse(writeFile(t, "recipes.csv", "本文\n卵を2個と、砂糖を約30g混ぜる。\n卵を3個使う。\n"))
	p.shows("#question button", "数量 | 数量 → 対象")
	p.shows("#ranking tbody tr", "個数 2 2 | 重さ 1 1")
	p.press("#ranking label", "個数")
	p.includes(".distribution figcaption", "最小 2・中央 2・最大 3")
	p.replace(`#filters [data-attribute="value"] input`, "3")
	p.shows("#list .mention", "卵を3個 個数使う。")
	p.click("#list .mention")
	p.choose("#attribute-kind", "金額")
	p.shows("#note .current", "3個 金額")
	p.click("#close")

	book, reportFile := p.download("#download-xlsx", "corrected.xlsx"), filepath.Join(t.TempDir(), "report.html")
	run("eval", pipeline, book)
	run("convert", book, "-o", reportFile)
	report := openReport(t, reportFile)
	report.press("#question button", "of")
	report.shows("#ranking label", "count → 卵 | price → 卵 | weight → 砂糖")
	report.click("#list .mention")
	report.shows("#note .arc", "2個: of → 卵 | 約30g: of → 砂糖")
}

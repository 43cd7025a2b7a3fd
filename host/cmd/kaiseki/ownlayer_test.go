//go:build ci

package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// correct fills cells in a row of a workbook's sheet, given as pairs of heading and value.
func correct(path, sheet string, row int, cells ...any) {
	f := must(excelize.OpenFile(path))
	header := must(f.GetRows(sheet))[0]
	for i := 0; i < len(cells); i += 2 {
		must(0, f.SetCellValue(sheet, must(excelize.CoordinatesToCellName(slices.Index(header, cells[i].(string))+1, row)), cells[i+1]))
	}
	must(0, f.Save())
}

// The host knows neither of these layers, so all that they get comes from their schemas.
func TestAPluginAuthorsLayerGetsAllThatOursGet(t *testing.T) {
	sh, dir := newShell(t), t.TempDir()
	book := filepath.Join(dir, "checked.xlsx")
	sh.runBlock("$ cd " + strconv.Quote(dir) + `
$ kaiseki plugins new keywords --sdk "$KAISEKI" && go build -C keywords -o ../bin/ .
$ go build -C "$KAISEKI/examples/plugins/quantities" -o "$PWD/bin/kaiseki-quantities"
$ export KAISEKI_PLUGIN_PATH=$PWD/bin
$ kaiseki check "$KAISEKI/examples/plugins/quantities/pipeline.yaml"
$ echo 'steps: [{plugin: segmenter}, {plugin: keywords}, {plugin: quantities}]' >both.yaml
$ printf '卵を2個とバターを約30g混ぜる。\n牛乳はカップに200ml、塩は少々。\n' | kaiseki run both.yaml -o checked.xlsx
$ kaiseki eval both.yaml checked.xlsx
keywords with script 100.00
quantities links 100.00
quantities with kind 100.00
`)
	f := must(excelize.OpenFile(book))
	for sheet, want := range map[string]string{"keywords": `"kanji,katakana"`, "quantities": `"count,weight,volume,price" "TRUE,FALSE"`} {
		var lists []string
		for _, list := range must(f.GetDataValidations(sheet)) {
			lists = append(lists, list.Formula1)
		}
		if got := strings.Join(lists, " "); got != want {
			t.Errorf("the sheet %s has the drop-down lists %s, want %s", sheet, got, want)
		}
	}

	correct(book, "keywords", 2, "script", "katakana")
	correct(book, "quantities", 3, "value", 35, "approximate", false)
	correct(book, "quantities", 4, "of", "牛乳")
	correct(book, "quantities", 5, "id", 2, "text", "少々", "kind", "重さ", "of", "塩")
	sh.runBlock(`$ kaiseki eval both.yaml checked.xlsx
keywords with script 88.89
quantities 100.00 75.00
quantities links 66.67 50.00
quantities with value 66.67 50.00
$ unset KAISEKI_PLUGIN_PATH
$ kaiseki convert checked.xlsx
"text":"卵","script":"katakana"..."kind":"weight","value":35,"approximate":false,"links":[{"role":"of","start":5,"end":8,"text":"バター"}]
"text":"牛乳"}]},{"start":15,"end":17,"text":"少々","kind":"weight","links":[{"role":"of","start":13,"end":14,"text":"塩"}]}]
$ kaiseki convert checked.xlsx --to html | grep '"wording"'
"main":"quantities"..."quantities":"数量"
"wording":"少々","attributes":{"kind":"weight"}..."role":"of","start":13,"end":14,"names":["塩"]
$ kaiseki convert checked.xlsx --to html --layer keywords | grep '"wording"'
"main":"keywords"..."wording":"卵","attributes":{"script":"katakana"}
$ KAISEKI_PLUGIN_PATH=$PWD/bin kaiseki count both.yaml checked.xlsx --given quantities --to tsv
weight 2 2 2
$ ! grep -rIlE '"(keywords|quantities)"' "$KAISEKI/host" --include='*.go' --include='*.js' --exclude='*_test.go'
`)
}

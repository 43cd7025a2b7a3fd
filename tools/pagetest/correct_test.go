//go:build ci

package pagetest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// drag selects the last occurrence of some words in the open note, with the mouse.
func (p tab) drag(words string) {
	p.t.Helper()
	box := p.MustEval(`words => {
		const text = [...document.querySelectorAll("#note [data-start]")].findLast(piece => piece.textContent.includes(words)).firstChild;
		const range = new Range();
		range.setStart(text, text.data.lastIndexOf(words));
		range.setEnd(text, range.startOffset + words.length);
		return range.getBoundingClientRect().toJSON();
	}`, words)
	y := box.Get("top").Num() + box.Get("height").Num()/2
	p.Mouse.MustMoveTo(box.Get("left").Num()+1, y).MustDown(proto.InputMouseButtonLeft).MustMoveTo(box.Get("right").Num()-1, y).MustUp(proto.InputMouseButtonLeft)
	p.shows("#new-words", words)
}

// layerOf returns, for each document of a file, its id and the spans of a layer with some of their attributes.
func layerOf(t *testing.T, path, layer string, attributes ...string) string {
	t.Helper()
	var all []string
	for line := range strings.Lines(kaiseki(t, "convert", path, "--to", "jsonl")) {
		var doc map[string]json.RawMessage
		var spans []map[string]any
		if json.Unmarshal([]byte(line), &doc) != nil || doc["error"] != nil || json.Unmarshal(doc[layer], &spans) != nil {
			t.Fatalf("%s has %s", filepath.Base(path), line)
		}
		all = append(all, strings.Trim(string(doc["id"]), `"`)+":")
		for _, span := range spans {
			for _, name := range append([]string{"text"}, attributes...) {
				all = append(all, fmt.Sprint(span[name]))
			}
		}
	}
	return strings.Join(all, " ")
}

func TestCorrectionsChangeTheCountsAndTheWorkbook(t *testing.T) {
	p := open(t, "record", "--offsets", "bytes")
	p.analyse(writeFile(t, "notes.csv", "記録ID,患者ID,記録\n"+
		"a,1,発熱あり。\nb,1,発熱あり。\nc,2,発熱あり。\nd,3,\"😭ぽかぽかと言う。\r\nまたぽかぽかと言う。\"\ne,4,ロキソニンの副作用で発疹が出た。\nf,5,頭痛あり。\ng,6,発熱あり。\n"))
	p.press("#ranking label", "発熱")
	counts := func(patients, notes int) {
		t.Helper()
		p.includes("#counts .tile", fmt.Sprintf("Patients %d / 6", patients))
		p.includes("#counts .tile", fmt.Sprintf("Notes %d / 7", notes))
	}
	counts(3, 4)
	p.click("#list .mention")
	p.choose("#attribute-certainty", "absent")
	counts(3, 3)
	p.shows("#note .passage", "発熱 absentあり。")
	p.click("#next")
	p.choose("#attribute-subject", "family")
	p.choose("#attribute-time", "past")
	p.shows("#note .passage", "発熱 present · family · pastあり。")
	counts(2, 2)
	p.click("#next")
	p.click("#delete")
	counts(1, 1)
	p.click("#undo")
	counts(2, 2)
	p.click("#checked")
	p.click("#close")

	p.click("#pane button:last-child")
	p.press("#list .mention", "ぽかぽか")
	p.drag("ぽかぽか")
	p.click("#add")
	p.shows("#note .current", "ぽかぽか present")
	p.MustElement("#attribute-concepts").MustSelectAllText()
	p.MustInsertText("発熱").Keyboard.MustType(input.Tab)
	counts(3, 3)
	p.replace("#new-words", "ない語")
	p.click("#add")
	p.includes("#note-trouble", "does not have those words")

	// A link goes with the finding that it points to.
	p.click("#next")
	p.includes("#note .arc", "ロキソニン: reaction → 発疹")
	p.press("#note mark", "発疹")
	p.click("#delete")
	p.shows("#note .arc", "")
	p.replace("#new-words", "発疹")
	p.click("#add")
	p.includes("#attribute-concepts", "発疹")
	p.press("#note mark", "ロキソニン")
	p.choose("#link-indication", "発疹")
	p.includes("#note .arc", "ロキソニン: indication → 発疹")
	p.click("#close")

	const checked = "a: 発熱 0 negative patient present b: 発熱 0 positive family past c: 発熱 0 positive patient present " +
		"d: ぽかぽか 13 positive patient present e: 発疹 10 positive patient present"
	book := p.download("#download-xlsx", "corrected.xlsx")
	for path, want := range map[string]string{
		book: checked + " f: 頭痛 0 positive patient present g: 発熱 0 positive patient present",
		p.download("#download-checked", "checked.xlsx"): checked,
	} {
		if got := layerOf(t, path, "findings", "start", "certainty", "subject", "time"); got != want {
			t.Errorf("%s has\n%s\nwant\n%s", filepath.Base(path), got, want)
		}
	}
	if got := layerOf(t, book, "drugs", "links"); !strings.Contains(got, "role:indication") || strings.Contains(got, "reaction") {
		t.Errorf("the drugs are %s", got)
	}
	if got := kaiseki(t, "count", "record", book, "--given", "findings", "--per", "患者ID", "--only", "発熱", "--to", "csv"); !strings.Contains(got, "発熱,3,3,7,3,6") {
		t.Errorf("kaiseki count gives %s", got)
	}
	if got := kaiseki(t, "eval", "record", book); !strings.Contains(got, "findings") {
		t.Errorf("kaiseki eval gives %s", got)
	}
	kaiseki(t, "train", "medex-crf", book, "--init", "char-plus", "-o", filepath.Join(t.TempDir(), "ward.model"))

	report := openReport(t, p.download("#download-html", "report.html"))
	report.includes("#ranking tbody tr", "発熱 R509 3 3 3")

	// The workbook opens again as it was left.
	p.analyse(book)
	p.includes("#ranking tbody tr", "発熱 R509 3 3 3")
	p.press("#ranking label", "頭痛")
	p.click("#list .mention")
	p.click("#delete")
	p.shows("#note mark", "")
	p.click("#close")
	if got := layerOf(t, p.download("#download-xlsx", "again.xlsx"), "findings"); got != "a: 発熱 b: 発熱 c: 発熱 d: ぽかぽか e: 発疹 f: g: 発熱" {
		t.Errorf("corrected again, the workbook has %s", got)
	}
}

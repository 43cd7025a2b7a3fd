//go:build ci

package pagetest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

func TestExampleCanBeUndone(t *testing.T) {
	const mine = "頭痛あり。\n二行目。"
	p := open(t, "clinical")
	p.say(mine)
	p.click("#example")
	p.click("#example")
	p.includes("#text", "既往歴")
	p.click("#restore")
	p.shows("#text, #restore, .passage mark", "頭痛あり。 二行目。 | 頭痛 present")

	p.click("#example")
	p.MustElement("#text").MustFocus()
	p.KeyActions().Press(input.ControlLeft).Type(input.KeyZ).MustDo()
	p.shows("#text, #restore", "頭痛あり。 二行目。")
}

// refuses does something that should make the browser ask first, and answers no.
func (p tab) refuses(act func()) {
	p.t.Helper()
	asked, answer := p.MustHandleDialog()
	done := make(chan struct{})
	go func() {
		defer close(done)
		asked()
		answer(false, "")
	}()
	act()
	<-done
}

func TestReloadingAsksBeforeItDropsAnything(t *testing.T) {
	p := open(t, "clinical")
	p.click("#example")
	p.MustElement("mark")
	p.MustReload().MustWaitLoad() // an example is nothing to lose

	reload := func() { p.MustEval(`() => { setTimeout(() => location.reload()) }`) }
	p.analyse(writeFile(t, "notes.csv", "記録\n発熱あり。\n"))
	p.refuses(reload)
	p.shows("#summary .tile", "Notes 1")

	p.click("#list .mention")
	p.choose("#attribute-certainty", "absent")
	p.shows("#note .passage", "発熱 absentあり。")
	p.click("#close")
	p.refuses(func() { p.drop(writeFile(t, "other.csv", "記録\n咳あり。\n")) })
	p.shows("#file-name, #download-checked", "notes.csv | Checked notes only (1)")
}

func TestAResultThatIsOutOfDateLooksIt(t *testing.T) {
	p := open(t, writeFile(t, "marks.yaml", "steps:\n  - plugin: fake\n"))
	p.say("熱")
	p.replace("#text", "!hang")
	p.shows("#text-status, .stale[inert] mark", "Analysing… | 熱")
	p.MustWait(`() => getComputedStyle(document.getElementById("analysis")).opacity < 0.5`)
	p.click("#language")
	p.shows("#text-status, .stale[inert] mark", "解析中… | 熱")
}

func TestKeyboardAloneWithATokenThatChanges(t *testing.T) {
	const token, newToken = "0123456789abcdef", "fedcba9876543210"
	p := open(t, "clinical", "--token-file", writeFile(t, "token", token))
	p.MustElement("#token:focus")
	p.MustInsertText(token + "あ").Keyboard.MustType(input.Enter)
	p.shows("#token-trouble", "That is not the server's token.")
	p.MustElement("#token:focus").MustSelectAllText()
	p.MustInsertText("０" + token[1:]).Keyboard.MustType(input.Enter)
	p.MustElement("#text:focus")
	p.Keyboard.MustType(input.Tab, input.Tab, input.Tab, input.Enter)
	p.MustElement("#example:focus")
	p.includes(".passage mark", "発熱 absent")

	p.KeyActions().Press(input.ShiftLeft).Type(input.Tab, input.Tab, input.Tab, input.Tab, input.Tab, input.Tab).MustDo()
	p.Keyboard.MustType(input.ArrowRight, input.Tab, input.Tab)
	p.MustElement(`#sheet-tab[aria-selected="true"]`)
	p.MustElement("#file:focus")
	p.analyse(writeFile(t, "notes.csv", "記録\n発熱あり。\n"))

	if _, err := p.server.Stop(); err != nil {
		t.Fatal(err)
	}
	p.click("#text-tab")
	p.replace("#text", "咳あり。")
	p.includes("#text-status", "Cannot reach kaiseki")
	again, err := testprograms.StartServer(testprograms.Command(t, "serve", "clinical",
		"--listen", strings.TrimPrefix(p.server.URL, "http://"), "--token-file", writeFile(t, "token", newToken)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = again.Stop() })
	p.replace("#text", "頭痛あり。")
	p.includes("#token-trouble", "another token")
	p.MustElement("#token:focus")
	p.MustInsertText(newToken).Keyboard.MustType(input.Enter)
	p.shows(".passage mark", "頭痛 present")
	p.click("#sheet-tab")
	p.shows("#summary .tile", "Notes 1")
}

// english matches two English words in a row.
var english = regexp.MustCompile(`[a-z]{2,} [a-z]{2,}`)

func TestMessagesAreInThePagesLanguage(t *testing.T) {
	p := open(t, writeFile(t, "marks.yaml", "steps:\n  - plugin: fake\n"))
	p.click("#language")
	// inBoth checks the message that is showing, in Japanese and then in English, where it must name no flag.
	inBoth := func(selector, japanese, inEnglish string) {
		t.Helper()
		p.includes(selector, japanese)
		if got := p.text(selector); english.MatchString(got) {
			t.Errorf("the Japanese page says %s", got)
		}
		p.click("#language")
		p.includes(selector, inEnglish)
		if got := p.text(selector); strings.Contains(got, "--") {
			t.Errorf("the page says %s", got)
		}
		p.click("#language")
	}
	p.replace("#text", "!fail")
	inBoth("#text-status", "ステップ fake", "step fake")

	for _, c := range []struct{ name, content, japanese, english string }{
		{"notes.xlsx", "%PDF-1.7", "PDF", "a PDF file"},
		{"notes.xls", "\xD0\xCF\x11\xE0 old", "古い形式", "old Office file"},
		{"notes.xls", "<html><body><table><tr><td>記録</td></tr><tr><td>発熱あり。</td></tr></table></body></html>", "HTML", "a web page"},
		{"notes.xlsx", "PK\x03\x04 cut", "壊れて", "damaged"},
		{"notes.csv", "記録\n\"発熱あり。\n", "2 行目", "quote"},
		{"notes.csv", "記録\n\x94\x4d\n", "UTF-8 ではありません", "not UTF-8"},
	} {
		p.drop(writeFile(t, c.name, c.content))
		inBoth("#preview .error", c.japanese, c.english)
		p.MustElement("#start:disabled")
	}

	p.analyse(writeFile(t, "notes.csv", "ID,記録,病棟\n1,熱がある。,4東\n,咳がある。,4東\n3,熱,咳,4東\n4,頭痛がある。\n"))
	inBoth("#sheet-status", "終わりました", "Finished")
	inBoth("#summary .remark", "ID のない行", "no id")
	p.click("#failed summary")
	p.includes("#failed td", "4 行目")
	if got := p.text("#failed"); english.MatchString(got) {
		t.Errorf("the Japanese page says %s", got)
	}
}

//go:build ci

package pagetest

import (
	"math"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
)

func TestTypingShowsWordsArcsAndFindings(t *testing.T) {
	p := open(t, "full", withDictionary(t))
	p.MustElement("#text:focus")
	p.MustInsertText("太郎は薬を飲んで寝た。発熱はない。")
	p.shows(".scroll:first-child .word b", "太郎 | は | 薬 | を | 飲んで | 寝た | 。")
	p.shows(".scroll:first-child .word span", "名詞 | 助詞 | 名詞 | 助詞 | 動詞 | 動詞 | 特殊")
	p.shows("mark.negative", "発熱− absent")
	p.shows(`[data-layer="findings"] td:nth-child(-n+4)`, "発熱 | − absent | ない | R509 発熱")

	for _, arc := range []struct {
		label               string
		argument, predicate int
	}{{"飲んで: ga → 太郎", 0, 4}, {"飲んで: wo → 薬", 2, 4}, {"寝た: ga → 太郎", 0, 5}} {
		curve := p.MustElement(`.arc[aria-label^="` + arc.label + `"] path`).MustShape().Box()
		words := p.MustElements(".word b")
		for end, word := range map[float64]int{curve.X: arc.argument, curve.X + curve.Width: arc.predicate} {
			box := words[word].MustShape().Box()
			if end < box.X || end > box.X+box.Width || math.Abs(curve.Y+curve.Height-box.Y) > 15 {
				t.Errorf("%s: the arc at %+v does not end on its word at %+v", arc.label, curve, box)
			}
		}
	}

	p.click("#language")
	p.shows("html[lang=ja] mark.negative", "発熱− なし")
	p.shows(".scroll:first-child .arc.wo span", "ヲ")
}

func TestComparingMarksTheDifferences(t *testing.T) {
	const steps = "steps:\n  - plugin: segmenter\n"
	terms := writeFile(t, "terms.txt", "薬を飲\n")
	p := open(t, "tag", writeFile(t, "twin.yaml", steps), writeFile(t, "ward.yaml", steps+"    options: {user_dictionary: '"+terms+"'}\n"))
	p.MustElement("#text").MustInput("太郎は薬を飲んだ。")
	p.choose("#rival", "twin")
	p.shows("#text-status", "No differences.")
	p.shows(".differs", "")

	p.choose("#rival", "ward")
	p.shows(`[data-layer="tokens"] h3`, "tag | ward")
	p.shows(".side:first-child .word.differs b", "薬 | を | 飲んだ")
	p.shows(".side:last-child .word:not(.differs) b", "太郎 | は | 。")
	p.MustElementR("#differences td", "^薬を飲$")
}

func TestMarkupAndAThirdPartysLayerStayText(t *testing.T) {
	theirs := writeFile(t, "theirs.yaml", "steps:\n  - plugin: segmenter\n  - plugin: medex-crf\n  - plugin: fake\n    options: {layer: '<u>'}\n")
	p := open(t, theirs, "segment")
	// 𠮷 is one code point and two of JavaScript's units.
	text := "𠮷" + markup + "発熱はない。"
	p.MustElement("#text").MustInput(text)
	p.shows(`[data-layer="<u>"] h2`, "<u>")
	p.shows(`[data-layer="<u>"] mark`, marked(text))
	p.shows(`[data-layer="findings"] .passage`, "𠮷"+markup+"発熱− absentはない。")
	p.choose("#rival", "segment")
	p.MustElement("#differences")
	p.MustEval(`() => document.querySelectorAll("details").forEach(d => d.open = true)`)
	p.MustElement("details pre")
	p.hasNoMarkup()
}

// marked returns what shows gives for a mark on each character.
func marked(text string) string {
	characters := strings.Split(text, "")
	for i, c := range characters {
		characters[i] = strings.TrimSpace(c)
	}
	return strings.Join(characters, " | ")
}

func TestKeyboardAloneWithAToken(t *testing.T) {
	const token = "0123456789abcdef"
	p := open(t, "clinical", "--token-file", writeFile(t, "token", token))
	p.MustElement("#token:focus")
	p.MustInsertText(token + "x").Keyboard.MustType(input.Enter)
	p.shows("#trouble", "That is not the server's token.")
	p.Keyboard.MustType(input.Backspace, input.Enter)
	p.MustElement("#text:focus")
	p.Keyboard.MustType(input.Tab, input.Tab, input.Tab, input.Enter)
	p.MustElement("#example:focus")
	p.MustElement("mark.negative")

	p.KeyActions().Press(input.ShiftLeft).Type(input.Tab, input.Tab, input.Tab, input.Tab, input.Tab, input.Tab).MustDo()
	p.Keyboard.MustType(input.ArrowRight, input.Tab, input.Tab)
	p.MustElement(`#sheet-tab[aria-selected="true"]`)
	p.MustElement("#file:focus")
}

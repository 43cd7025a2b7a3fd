//go:build ci

package pagetest

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// say types a text, and waits for its result.
func (p tab) say(text string) {
	p.t.Helper()
	p.replace("#text", text)
	p.MustElement(`#analysis[aria-busy="false"] .card`)
}

// unfold opens everything that is folded.
func (p tab) unfold() {
	p.MustEval(`() => document.querySelectorAll("details").forEach(d => d.open = true)`)
	p.MustElement("details pre")
}

// joins checks that the arc with that label stands on the two pieces with those words.
func (p tab) joins(label string, words ...string) {
	p.t.Helper()
	arc := p.MustElement(`.arc[aria-label^="` + label + `"]`)
	box := arc.MustShape().Box()
	for i, end := range []float64{box.X, box.X + box.Width} {
		piece := arc.MustParent().MustNext().MustElementR(".line > *", "^"+words[i]).MustShape().Box()
		if end < piece.X || end > piece.X+piece.Width || math.Abs(box.Y+box.Height-piece.Y) > 10 {
			p.t.Errorf("%s: the arc at %+v does not end on %s at %+v", label, box, words[i], piece)
		}
	}
}

func TestTypingShowsEveryLayer(t *testing.T) {
	p := open(t, "full", "record", withDictionary(t))
	p.MustElement("#text:focus")
	p.say("太郎は薬を飲んで寝た。発熱はない。")
	const sentence = `[data-layer="tokens"] .diagram:first-child `
	p.shows(sentence+".word b", "太郎 | は | 薬 | を | 飲んで | 寝た | 。")
	p.shows(sentence+".word span", "名詞 | 助詞 | 名詞 | 助詞 | 動詞 | 動詞 | 特殊")
	p.shows(`[data-layer="findings"] mark`, "発熱 absent")
	p.shows(`[data-table="findings"] code`, "R509")
	p.joins("飲んで: ga → 太郎", "太郎", "飲んで")
	p.joins("飲んで: wo → 薬", "薬", "飲んで")
	p.joins("薬を: D → 飲んで", "薬を", "飲んで")
	p.shows(`[data-layer="entities"] .passage mark`, "太郎 PERSON")

	// The API leaves out the words of sentences and phrases.
	p.unfold()
	p.shows(`details [data-table="sentences"] .words`, "太郎は薬を飲んで寝た。 | 発熱はない。")
	p.includes(`details [data-table="phrases"] tbody tr`, "薬を 3–5 head → 飲んで")
	p.click("#language")
	p.shows(`html[lang=ja] [data-layer="findings"] mark`, "発熱 なし")
	p.includes(sentence+".arc", "飲んで: ヲ → 薬")
	p.click("#language")

	p.say("友人と京都へ行かなかったかもしれない。")
	p.includes(".word.frame", "行か negated possible implied ga: writer")
	p.includes(`[data-table="predicates"] tbody tr`, "to → 友人")
	p.joins("行か: he → 京都", "京都", "行か")
	p.includes(`[data-table="predicates"] tbody tr`, "行く")

	p.choose("#pipeline", "record")
	p.say("ロキソニンの副作用で発疹が出た。体温38.2℃。")
	p.shows(".card:first-child h2", "Findings · Drugs · Measurements")
	p.includes(".passage mark", "発疹")
	p.includes(".passage mark", "38.2 temperature")
	p.joins("ロキソニン: reaction → 発疹", "ロキソニン", "発疹")
	p.includes(".caution", "no proof of a cause")

	for _, pipeline := range []string{"full", "record"} {
		p.choose("#pipeline", pipeline)
		p.click("#example")
		p.MustElement(`#analysis[aria-busy="false"] .card`)
		p.unfold()
		p.hasNothingUndefined()
	}
}

func TestEveryUnitOfOffsetsMarksTheSameWords(t *testing.T) {
	for unit, place := range map[string]string{"codepoints": "5–7", "utf16": "7–9", "bytes": "17–23"} {
		p := open(t, "clinical", "--offsets", unit)
		p.say("😭𠮷田は、発熱あり。")
		p.unfold()
		p.shows(".passage mark, details td:nth-child(2)", "発熱 present | "+place)
	}
}

const longSentence = "京都市は京都府の南部に位置する市で、府庁所在地および最大の人口を有する政令指定都市であり、" +
	"かつて都が置かれたことから古い寺や神社が数多く残り、国の内外から多くの観光客が毎年訪れている。"

func TestNothingIsOffTheScreen(t *testing.T) {
	p := open(t, "full")
	p.say("父は糖尿病。\n既往歴：肺炎\n頭痛あり。")
	p.shows(`[data-layer="findings"] .passage mark`, "糖尿病 present · family | 肺炎 present · past | 頭痛 present")
	p.shows(`[data-layer="findings"] .passage mark:not(.aside)`, "頭痛 present")
	p.fits(".word, .arc, .arc span, mark, td, .scroll")
	p.say(longSentence)
	p.fits(".word, .arc, .arc span, td, .scroll")
	// A link between two lines shows on both, with the words at its other end.
	p.includes(".arc.open-left i", "市")
}

func TestComparingMarksTheDifferencesAndKeepsTheSidesAligned(t *testing.T) {
	const steps = "steps:\n  - plugin: segmenter\n%s  - plugin: drgm-pas\n"
	terms := writeFile(t, "terms.txt", "薬を飲\n府庁所在地および最大\n古い寺や神社\n")
	p := open(t, "pas", writeFile(t, "twin.yaml", fmt.Sprintf(steps, "")), writeFile(t, "ward.yaml", fmt.Sprintf(steps, "    options: {user_dictionary: '"+terms+"'}\n")))
	p.say("太郎は薬を飲んだ。")
	p.choose("#rival", "twin")
	p.shows("#text-status", "No differences.")
	p.shows(".differs", "")

	p.choose("#rival", "ward")
	p.shows(`[data-layer="tokens"] h3`, "pas | ward")
	p.shows(`[data-layer="tokens"] [data-side="pas"] .word.differs b`, "薬 | を | 飲んだ")
	p.shows(`[data-layer="tokens"] [data-side="ward"] .word:not(.differs) b`, "太郎 | は | 。")
	p.includes(`[data-layer="phrases"] [data-side="pas"] .word.differs b`, "薬を")

	p.say(longSentence + "太郎は薬を飲んだ。")
	p.fits(".word, .arc, .scroll")
	for _, fault := range p.MustEval(`() => {
		const faults = [], textOf = (side) => [...side.querySelectorAll(".word b")].map(b => b.textContent).join("");
		for (const [left, right] of [...document.querySelectorAll(".diagram .sides:not(.rulers)")].map(line => line.children)) {
			const [a, b] = [left, right].map(side => side.querySelector(".line").getBoundingClientRect().top);
			if (textOf(left) !== textOf(right) || a !== b) faults.push("the sides drift at " + textOf(left) + " and " + textOf(right));
		}
		for (const [layer, words] of [...document.querySelectorAll("#differences tbody tr")].map(row => [...row.cells].map(cell => cell.textContent))) {
			const card = [...document.querySelectorAll("[data-layer]")].find(card => card.firstChild.textContent.includes(layer));
			if (![...card.querySelectorAll(".differs b")].some(b => words.includes(b.textContent))) faults.push(layer + " has no mark at " + words);
		}
		return faults;
	}`).Arr() {
		t.Error(fault.Str())
	}
}

func TestMarkupAndAThirdPartysLayerStayText(t *testing.T) {
	theirs := writeFile(t, "theirs.yaml", "steps:\n  - plugin: segmenter\n  - plugin: medex-crf\n  - plugin: fake\n    options: {layer: '<u>'}\n")
	p := open(t, theirs, "segment")
	// 𠮷 is one code point and two of JavaScript's units.
	text := "𠮷" + markup + "発熱はない。"
	p.MustElement("#text").MustInput(text)
	p.shows(`[data-layer="<u>"] h2`, "<u>")
	p.shows(`[data-layer="<u>"] mark`, marked(text))
	p.shows(`[data-layer="findings"] .passage`, "𠮷"+markup+"発熱 absentはない。")
	p.choose("#rival", "segment")
	p.MustElement("#differences")
	p.unfold()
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

func TestATreeIsDrawnFromEachHead(t *testing.T) {
	p := open(t, "ud")
	p.say("猫が魚を食べた。")
	p.shows(".word span", "NOUN | ADP | NOUN | ADP | root | AUX | PUNCT")
	p.joins("猫: nsubj → 食べ", "猫", "食べ")
	p.includes(".arc.to-left", "猫: nsubj")
	p.say(longSentence)
	p.fits(".word, .arc, .arc span")
}

package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
)

func TestNormalize(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"wide letters and digits", "ＣＴと１２月（予定）", "CTと12月(予定)"},
		{"half-width kana", "ﾊﾟﾝとﾃﾚﾋﾞ｡ｳﾞｧｰ", "パンとテレビ。ヴァー"},
		{"decomposed kana", "父か\u3099コ\u3099ルフ", "父がゴルフ"},
		{"free-standing voicing marks", "か゛ハ゜あ゛", "がパあ゛"},
		{"radicals", "⻑径と⾼⾎圧と⻩⾊と⿊と⼾と⻭", "長径と高血圧と黄色と黒と戸と歯"},
		{"compatibility kanji", "\uFA19経", "神経"},
		{"ligatures", "5㌔と10㎎とﬁとⅡ型", "5キロと10mgとfiとII型"},
		{"numbers that would merge", "①2回と10²と½", "①2回と10²と½"},
		{"ellipses", "…‥", "…‥"},
		{"dashes", "1〜2～3−4‐5—6―", "1~2~3-4-5―6―"},
		{"variation selectors", "辻\U000E0100と☺\uFE0F", "辻と☺"},
		{"invisible characters", "\uFEFF配\u00AD布\u200B\u200E", "配布"},
		{"white space", "a\u00A0\t　b\r\nc\u2028", "a   b\nc\n"},
		{"a mark on a space", "a \u0301", "a\u0301"},
		{"a free-standing accent", "´￣", "´￣"},
	} {
		if got := Normalize(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPlainTableMatchesTheRules(t *testing.T) {
	for r, p := range plainChars {
		if p == 0 {
			continue
		}
		char := string(rune(r))
		var n Normalized
		n.appendCluster(char, 0)
		if n.Len() != 1 || n.Runes[0] != p.folded() || lookUpType(p.folded()) != p.charType() {
			t.Errorf("%U: the table says %q of type %d, and the rules %q", r, p.folded(), p.charType(), string(n.Runes))
		}
		if uniseg.GraphemeClusterCount("a"+char+char+"a") != 4 {
			t.Errorf("%U joins its neighbours", r)
		}
	}
}

var awkward = []rune("あ熱カｶﾞﾟ゛aZ1１ 　\t\r\n\u2028\x00。．.!？「」（)\"://㌔ﷺ´…\u0301\u3099\u200B\u200D\uFE0F\uFEFF\u0600\U000E0100👩🏽🇯🇵\u1100\u1161⻑")

func clusterEdges(s string) map[int]bool {
	edges := map[int]bool{0: true}
	for g := uniseg.NewGraphemes(s); g.Next(); {
		_, end := g.Positions()
		edges[end] = true
	}
	return edges
}

func TestOffsetsTileTheTextByWholeClusters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var n Normalized
	for range 20000 {
		s := string(randomText(random, awkward, 12))
		n.Set(s)
		edges, at, invisible := clusterEdges(s), 0, n.Invisible
		skipInvisible := func() {
			if len(invisible) > 0 && invisible[0].Start == at {
				at, invisible = invisible[0].End, invisible[1:]
			}
		}
		for i, r := range n.Runes {
			source := n.Range(i, i+1)
			if n.CanCut(i) {
				if skipInvisible(); source.Start != at || n.Index(at) != i {
					t.Fatalf("%+q: character %d starts at %d, want %d", s, i, source.Start, at)
				}
				at = source.End
			}
			blank := strings.TrimSpace(s[source.Start:source.End]) == ""
			if source.End != at || !edges[source.Start] || !edges[at] || blank != unicode.IsSpace(r) || n.Types[i] != TypeOf(r) {
				t.Fatalf("%+q: character %d, %q, has the source %v", s, i, r, source)
			}
		}
		if skipInvisible(); at != len(s) {
			t.Fatalf("%+q: covered up to %d", s, at)
		}
	}
}

const sample = "太郎は（２０２４年に）薬を飲んで寝た。CTでは、異常はない。"

func TestOrdinaryTextAllocatesNothing(t *testing.T) {
	var n Normalized
	sentences := AppendSentences(nil, sample)
	if allocations := testing.AllocsPerRun(10, func() {
		n.Set(sample)
		sentences = AppendSentences(sentences[:0], sample)
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkNormalize(b *testing.B) {
	var n Normalized
	b.SetBytes(int64(len(sample)))
	for b.Loop() {
		n.Set(sample)
	}
}

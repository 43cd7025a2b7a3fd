package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A plainChar is the normal form and type of a character that needs no look at its
// neighbours: it folds to one character, and two such never share a grapheme cluster.
// Zero stands for every other character.
type plainChar uint32

func (p plainChar) folded() rune       { return rune(p >> 8) }
func (p plainChar) charType() CharType { return CharType(p) }

// plainChars is filled from ranges, as asking package norm about each character would slow every start.
var plainChars [0x10000]plainChar

func init() {
	for _, block := range []struct {
		first, last, folded rune
		charType            CharType
	}{
		{'!', '~', '!', Symbol}, {'0', '9', '0', Digit}, {'A', 'Z', 'A', Letter}, {'a', 'z', 'a', Letter},
		{'！', '～', '!', Symbol}, {'０', '９', '0', Digit}, {'Ａ', 'Ｚ', 'A', Letter}, {'ａ', 'ｚ', 'a', Letter},
		{' ', ' ', ' ', Space}, {'\t', '\t', ' ', Space}, {'　', '　', ' ', Space}, {'\n', '\n', '\n', Space},
		{'ぁ', 'ゖ', 'ぁ', Hiragana}, {'ァ', 'ヺ', 'ァ', Katakana}, {'ー', 'ー', 'ー', Katakana}, {'・', '・', '・', Symbol},
		{0x4E00, 0x9FFF, 0x4E00, Kanji}, {'々', '〇', '々', Kanji},
		{'、', '〃', '、', Symbol}, {'〈', '〛', '〈', Symbol}, {'〜', '〜', '~', Symbol},
		{'“', '”', '“', Symbol}, {'‥', '…', '‥', Symbol}, {'※', '※', '※', Symbol}, {'―', '―', '―', Symbol},
		{'←', '↓', '←', Symbol}, {'■', '◯', '■', Symbol}, {'①', '⑳', '①', Symbol}, {'×', '×', '×', Symbol},
	} {
		for r := block.first; r <= block.last; r++ {
			plainChars[r] = plainChar(block.folded+r-block.first)<<8 | plainChar(block.charType)
		}
	}
}

func isPlain(r rune) bool { return uint32(r) < uint32(len(plainChars)) && plainChars[r] != 0 }

// lookAlikes pairs characters that NFKC leaves alone, or turns into a form that Japanese
// does not use, with the ones they stand for: radicals, then dashes and the wave dash.
const lookAlikes = "⺂乛⺃乚⺅亻⺆冂⺇几⺉刂⺊卜⺋㔾⺌小⺍小⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺕彐⺖忄⺗心⺘扌⺙攵⺛旡⺜日⺝月⺞歺⺠民⺡氵⺢氺⺣灬" +
	"⺤爫⺥爫⺦丬⺧牛⺨犭⺩王⺪疋⺫罒⺬示⺭礻⺮竹⺯糹⺰纟⺱罓⺲罒⺶羊⺷羊⺸羋⺹耂⺺肀⺻聿⺼肉⺽臼⺾艹⺿艹⻀艹⻁虎⻂衤⻃覀⻄西" +
	"⻅见⻆角⻈讠⻉贝⻊足⻋车⻌辶⻍辶⻎辶⻏邑⻐钅⻑長⻒镸⻓长⻔门⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻞食⻟飠⻠饣⻡首⻢马⻣骨⻤鬼" +
	"⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀⼾戸⾭青⿈黄⿊黒" +
	"‐-‑-‒-–-−-—―〜~"

func lookAlike(r rune) (rune, bool) {
	if r < '‐' || r > '〜' {
		return 0, false
	}
	_, after, ok := strings.Cut(lookAlikes, string(r))
	if !ok || r == '―' {
		return 0, false
	}
	plain, _ := firstRune(after)
	return plain, true
}

// isInvisible reports characters that change neither a word nor its meaning: zero-width
// characters, marks of direction, the soft hyphen and variation selectors.
func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector) || r == '\u034F'
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// keepsForm reports characters that NFKC would change for the worse: ①2 and 10² would
// become 12 and 102, and an ellipsis would become full stops.
func keepsForm(r rune) bool { return unicode.Is(unicode.No, r) || r == '…' || r == '‥' }

// appendFolded appends the normal form of a grapheme cluster that is not white space. It holds no white space.
func appendFolded(dst []byte, cluster string) []byte {
	start := len(dst)
	for i, r := range cluster {
		char := cluster[i:]
		_, size := firstRune(char)
		char = char[:size]
		if plain, ok := lookAlike(r); ok {
			dst = append(dst, string(plain)...)
			continue
		}
		if unicode.IsSpace(r) || isInvisible(r) {
			continue
		}
		// A free-standing accent decomposes into a space and a combining mark.
		if d := norm.NFKC.PropertiesString(char).Decomposition(); d != nil && !keepsForm(r) && !strings.Contains(string(d), " ") {
			dst = append(dst, d...)
		} else {
			dst = append(dst, string(r)...)
		}
	}
	if norm.NFC.QuickSpan(dst[start:]) == len(dst)-start {
		return dst
	}
	return append(dst[:start], norm.NFC.Bytes(dst[start:])...)
}

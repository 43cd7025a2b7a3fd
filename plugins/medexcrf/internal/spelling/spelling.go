// Package spelling gives all the spellings of a name one key, and takes off the words that only qualify it.
package spelling

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// oldKanji holds pairs of an old or variant form and the usual one.
const oldKanji = "頚頸囊嚢腟膣剝剥搔掻瘙掻彎弯灣弯臀殿靱靭頰頬顚顛塡填蠟蝋鼡鼠膓腸腦脳臟臓髓髄體体發発黃黄氣気壓圧惡悪齒歯變変壞壊濕湿滲浸" +
	"廢廃斷断脫脱兩両內内會会兒児關関靜静脉脈瓣弁辨弁邊辺顏顔聲声覺覚聽聴攪撹嚙噛齲う癢痒瘦痩痹痺瘂唖啞唖呕嘔癡痴膽胆莖茎虛虚" +
	"絕絶續続緣縁繊線碍害礙害鬱欝單単對対惱悩擴拡數数條条樣様殘残狹狭產産疊畳稱称穩穏經経肅粛裝装觸触轉転遲遅醫医釋釈險険隨随" +
	"靑青點点纖線"

var usualKanji = func() map[rune]rune {
	pairs := []rune(oldKanji)
	usual := map[rune]rune{}
	for i := 0; i < len(pairs); i += 2 {
		usual[pairs[i]] = pairs[i+1]
	}
	return usual
}()

// FoldRune maps a normalised character to the one that stands for all its spellings.
func FoldRune(r rune) rune {
	switch {
	case 'ァ' <= r && r <= 'ヶ':
		return r - 'ァ' + 'ぁ'
	case r < 0x3000:
		return unicode.ToLower(r)
	case r >= 0x3400:
		if usual, ok := usualKanji[r]; ok {
			return usual
		}
	}
	return r
}

// respell writes in one way the words that notes spell in several. It works on folded characters.
var respell = strings.NewReplacer(
	"がんぐ", "がんぐ", "がん", "癌", "のう胞", "嚢胞", "のう腫", "嚢腫", "胆のう", "胆嚢", "心のう", "心嚢", "陰のう", "陰嚢",
	"けいれん", "痙攣", "痙れん", "痙攣", "れん縮", "攣縮", "せん妄", "譫妄", "うつ", "欝", "うっ血", "欝血", "うっ滞", "欝滞",
	"そう痒", "掻痒", "誤えん", "誤嚥", "えん下", "嚥下", "けん怠", "倦怠", "ぜんそく", "喘息", "ぜん息", "喘息",
	"じんましん", "蕁麻疹", "じん麻疹", "蕁麻疹", "粗しょう", "粗鬆", "じょくそう", "褥瘡", "褥創", "褥瘡", "てんかん", "癲癇",
	"眩暈", "めまい", "目眩", "めまい", "目まい", "めまい", "痺れ", "しびれ", "痒み", "かゆみ", "浮腫み", "むくみ", "糜爛", "びらん",
	"蜘蛛膜", "くも膜", "たんぱく", "蛋白", "鼠経", "鼠径", "そけい", "鼠径", "まひ", "麻痺", "兆候", "徴候", "吐気", "吐き気", "はきけ", "吐き気",
	"りんぱ腺", "りんぱ節", "ゔぁ", "ば", "ゔぃ", "び", "ゔぇ", "べ", "ゔぉ", "ぼ", "ゔ", "ぶ", "うぃ", "うい", "ぢ", "じ", "づ", "ず",
	"iii型", "3型", "ii型", "2型", "iv型", "4型", "i型", "1型",
	" ", "", "・", "", "-", "", "=", "", "'", "",
)

// Fold returns the key that all spellings of a normalised name share.
func Fold(name string) string { return respell.Replace(strings.Map(FoldRune, name)) }

func folded(words string) []string {
	list := strings.Fields(text.Normalize(words))
	for i, word := range list {
		list[i] = Fold(word)
	}
	return list
}

// These say which side, how much or when, and leave the disease what it is. Longer ones come first.
var (
	prefixes = folded(`両側性 両側 左右 右側 左側 片側 右 左 両 軽度 中等度 高度 重度 軽微な 著明な 著明 著しい 明らかな 有意な わずかな 若干 少量 中等量 多量 大量
		強い 軽い 激しい ひどい 急激な 突然 頻回 持続する 持続性 繰り返す 一過性 軽症 重症 重篤な 高度な 軽度な やや 再度 夜間 多発 巨大 微小 の`)
	suffixes = folded(`の疑い 疑い の所見 所見 の症状 症状 の徴候 徴候 傾向 気味 の出現 出現 の増悪 急性増悪 増悪 の悪化 悪化 の持続 持続 の再燃 再燃 軽度 著明 等 など`)
)

// TrimModifier returns a normalised or folded name without one modifier or one remark in brackets, or as it is if it has none.
func TrimModifier(key string) string {
	if open := strings.LastIndexByte(key, '('); open > 0 && strings.HasSuffix(key, ")") {
		return key[:open]
	}
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(key, suffix); ok {
			return rest
		}
	}
	// 右心不全 is not 心不全 on the right, nor 左室肥大 that of a 室.
	if rest := strings.TrimLeft(key, "右左両"); rest != key && strings.IndexAny(rest, "心室房脚") == 0 {
		return key
	}
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			return rest
		}
	}
	return key
}

// Adverbs may stand after the particle of a phrase, and leave it the same complaint: お腹が少し張る.
var Adverbs = strings.Fields(`少し すこし 少々 ちょっと やや 若干 多少 かなり とても すごく 凄く ひどく 結構 だいぶ ずいぶん 随分 まだ また ずっと
	よく 時々 たまに 急に すぐ すぐに 何だか なんだか なんか 全然 全く まったく あまり あんまり ほとんど なかなか うまく 上手く いつも 最近 どうも もう
	いっぱい たくさん 十分 十分に しっかり`)

var dropAdverbs = func() *strings.Replacer {
	var pairs []string
	for _, adverb := range slices.SortedStableFunc(slices.Values(Adverbs), func(a, b string) int { return len(b) - len(a) }) {
		for _, particle := range []string{"が", "も", "は", "を"} {
			pairs = append(pairs, particle+adverb, particle)
		}
	}
	return strings.NewReplacer(pairs...)
}()

// DropAdverbs returns a phrase without its [Adverbs].
func DropAdverbs(phrase string) string { return dropAdverbs.Replace(phrase) }

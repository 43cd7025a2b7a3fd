package number

import (
	"strings"
	"sync"
)

// A counterWord is a word that counts things.
type counterWord struct {
	word, reading string
	// voiced is its reading after さん, せん, まん and なん, where that is not the usual one.
	voiced string
	// native says that one and two are ひと and ふた before it, and loan that it is a word of a European language.
	native, loan bool
	// changes pairs endings of a number's reading with what they become before this counter alone.
	changes [][2]string
}

// Each counter has its reading, and may have its voiced reading.
const (
	sinoCounters = `つ:つ 人:にん 日:にち 月:がつ 年:ねん 時:じ 時間:じかん 分:ふん 秒:びょう 週:しゅう 世紀:せいき 円:えん 歳:さい 才:さい
		か月:かげつ ヶ月:かげつ ケ月:かげつ カ月:かげつ ヵ月:かげつ 箇月:かげつ か所:かしょ ヶ所:かしょ カ所:かしょ ヵ所:かしょ 箇所:かしょ 個所:かしょ
		か国:かこく ヶ国:かこく カ国:かこく ヵ国:かこく 本:ほん:ぼん 杯:はい:ばい 匹:ひき:びき 遍:へん:べん 票:ひょう:びょう 俵:ひょう:びょう
		階:かい:がい 軒:けん:げん 足:そく:ぞく 回:かい 個:こ 件:けん 冊:さつ 枚:まい 台:だい 名:めい 頭:とう 羽:わ 着:ちゃく 通:つう 点:てん 泊:はく
		発:はつ 歩:ほ 敗:はい 勝:しょう 班:はん 編:へん 篇:へん 片:へん 辺:へん 拍:はく 波:は 派:は 品:ひん 包:ほう 錠:じょう 滴:てき 缶:かん 巻:かん 貫:かん
		曲:きょく 局:きょく 脚:きゃく 級:きゅう 球:きゅう 期:き 機:き 基:き 課:か 科:か 校:こう 項:こう 戸:こ 区:く 句:く 社:しゃ 種:しゅ 種類:しゅるい
		周:しゅう 章:しょう 節:せつ 室:しつ 床:しょう 席:せき 隻:せき 艘:そう 層:そう 戦:せん 世:せい 世帯:せたい 世代:せだい 首:しゅ 色:しょく 食:しょく 寸:すん 尺:しゃく
		等:とう 棟:とう 丁:ちょう 丁目:ちょうめ 体:たい 対:たい 店:てん 店舗:てんぽ 単位:たんい 試合:しあい 作:さく 作品:さくひん 科目:かもく 項目:こうもく
		番:ばん 号:ごう 度:ど 倍:ばい 位:い 割:わり 部:ぶ 話:わ 問:もん 段:だん 列:れつ 行:ぎょう 両:りょう 輪:りん 面:めん 畳:じょう 条:じょう 次:じ 代:だい 膳:ぜん 合:ごう 例:れい`
	nativeCounters = `口:くち 粒:つぶ 晩:ばん 切れ:きれ 箱:はこ 袋:ふくろ 皿:さら 桁:けた 組:くみ 通り:とおり 部屋:へや:へや 駅:えき 房:ふさ:ふさ 束:たば 株:かぶ 坪:つぼ 玉:たま 柱:はしら:はしら`
	loanCounters   = `%:ぱーせんと パーセント:ぱーせんと キロ:きろ センチ:せんち ページ:ぺーじ 頁:ぺーじ トン:とん セット:せっと ポイント:ぽいんと カップ:かっぷ
		パック:ぱっく ケース:けーす コース:こーす クラス:くらす チーム:ちーむ カロリー:かろりー セント:せんと ポンド:ぽんど
		kg:きろぐらむ km:きろめーとる cm:せんちめーとる mm:みりめーとる mg:みりぐらむ ml:みりりっとる mL:みりりっとる cc:しーしー kcal:きろかろりー`
	// counterEndings may follow a counter within one word, as in 年間 and 本目.
	counterEndings = `間:かん 目:め 生:せい 度:ど 半:はん 分:ぶん 後:ご 前:まえ 代:だい 年:ねん 建て:だて 戦:せん 転:てん 忌:き 組:ぐみ 用:よう 語:ご 制:せい 付:づけ`
)

type counterTable struct {
	counters map[string]counterWord
	endings  map[string]string
}

var table = sync.OnceValue(func() counterTable {
	t := counterTable{map[string]counterWord{}, map[string]string{"": ""}}
	four, seven, nine := [2]string{"よん", "よ"}, [2]string{"なな", "しち"}, [2]string{"きゅう", "く"}
	changes := map[string][][2]string{
		"年": {four}, "人": {four}, "円": {four}, "畳": {four}, "時間": {four, nine}, "日": {seven, nine},
		"時": {four, seven, nine, {"ぜろ", "れい"}}, "月": {{"よん", "し"}, seven, nine},
	}
	for _, list := range []string{sinoCounters, nativeCounters, loanCounters} {
		for item := range strings.FieldsSeq(list) {
			word, readings, _ := strings.Cut(item, ":")
			reading, voiced, _ := strings.Cut(readings, ":")
			t.counters[word] = counterWord{word, reading, voiced, list == nativeCounters, list == loanCounters, changes[word]}
		}
	}
	for item := range strings.FieldsSeq(counterEndings) {
		ending, reading, _ := strings.Cut(item, ":")
		t.endings[ending] = reading
	}
	return t
})

// findCounter returns the counter that a word is, and the reading of any ending that follows it in the word.
func findCounter(word []rune) (c counterWord, ending string, ok bool) {
	const longest = 7
	if len(word) > longest {
		return c, "", false
	}
	t, chars := table(), string(word)
	for end := len(chars); end > 0; end-- {
		if c, ok = t.counters[chars[:end]]; ok {
			if ending, ok = t.endings[chars[end:]]; ok {
				return c, ending, true
			}
		}
	}
	return c, "", false
}

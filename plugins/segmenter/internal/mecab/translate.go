package mecab

import (
	"slices"
	"strings"
)

// A wordClass is a kind of word, with its tags in each standard that a built-in model follows.
type wordClass struct {
	// parts lists the class's parts of speech in any standard. Where levels is not empty, a word must have one of those below it.
	parts, levels string
	// juman and uniDic are the part of speech and, after a space, its subdivision.
	juman, uniDic string
}

// wordClasses lists the more special classes first.
var wordClasses = []wordClass{
	{"名詞", "接尾", "接尾辞 名詞性名詞接尾辞", "接尾辞 名詞的-一般"},
	{"名詞", "姓", "名詞 人名", "名詞 固有名詞-人名-姓"},
	{"名詞", "名", "名詞 人名", "名詞 固有名詞-人名-名"},
	{"名詞", "人名", "名詞 人名", "名詞 固有名詞-人名-一般"},
	{"名詞", "国", "名詞 地名", "名詞 固有名詞-地名-国"},
	{"名詞", "地域 地名", "名詞 地名", "名詞 固有名詞-地名-一般"},
	{"名詞", "組織 組織名", "名詞 組織名", "名詞 固有名詞-一般"},
	{"名詞", "固有名詞", "名詞 固有名詞", "名詞 固有名詞-一般"},
	{"名詞", "サ変接続 サ変可能 サ変形状詞可能 サ変名詞", "名詞 サ変名詞", "名詞 普通名詞-サ変可能"},
	{"名詞", "数 数詞", "名詞 数詞", "名詞 数詞"},
	{"名詞", "副詞可能 時相名詞", "名詞 時相名詞", "名詞 普通名詞-副詞可能"},
	{"名詞", "形容動詞語幹", "形容詞", "形状詞 一般"},
	{"名詞", "代名詞", "名詞 普通名詞", "代名詞"},
	{"名詞", "一般 普通名詞", "名詞 普通名詞", "名詞 普通名詞-一般"},
	{"代名詞", "", "名詞 普通名詞", "代名詞"},
	{"形状詞", "", "形容詞", "形状詞 一般"},
	{"形容詞", "", "形容詞", "形容詞 一般"},
	{"動詞", "", "動詞", "動詞 一般"},
	{"感動詞 フィラー", "", "感動詞", "感動詞 一般"},
	{"記号 補助記号 特殊", "", "特殊 記号", "補助記号 一般"},
	{"接頭詞 接頭辞", "", "接頭辞 名詞接頭辞", "接頭辞"},
	{"接尾辞", "助数詞 名詞性名詞助数辞", "接尾辞 名詞性名詞助数辞", "接尾辞 名詞的-助数詞"},
	{"接尾辞", "名詞的 名詞性名詞接尾辞", "接尾辞 名詞性名詞接尾辞", "接尾辞 名詞的-一般"},
}

// Translate returns the entry of a word with its part of speech in the terms of JUMAN or UniDic. The conjugation
// type and form are left as they are. An entry that follows the standard already, or is asked for another, is unchanged.
func (e Entry) Translate(word, standard string) Entry {
	if e.Standard == standard || standard != JUMAN && standard != UniDic {
		return e
	}
	// JUMAN takes 静かだ for one adjective, where the others have the stem 静か and an auxiliary.
	if e.POS == "形容詞" && standard == UniDic && (strings.HasPrefix(e.CType, "ナ") || strings.HasSuffix(word, "だ")) {
		return Entry{
			Standard: standard, POS: "形状詞", Subpos: "一般", Lemma: strings.TrimSuffix(e.Lemma, "だ"),
			Reading: strings.TrimSuffix(e.Reading, "だ"), Normal: strings.TrimSuffix(e.Normal, "だ"),
		}
	}
	part, levels := e.POS, strings.Split(e.Subpos, "-")
	e.Standard, e.Subpos = standard, ""
	for _, class := range wordClasses {
		isLevel := func(level string) bool { return slices.Contains(levels, level) }
		if !hasField(class.parts, part) || class.levels != "" && !slices.ContainsFunc(strings.Fields(class.levels), isLevel) {
			continue
		}
		tags := class.juman
		if standard == UniDic {
			tags = class.uniDic
		}
		if e.POS, e.Subpos, _ = strings.Cut(tags, " "); e.POS == "形容詞" && part != "形容詞" {
			e.CType, e.Lemma = "ナ形容詞", word+"だ"
		}
		break
	}
	return e
}

func hasField(list, field string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == field {
			return true
		}
	}
	return false
}

// Package mecab reads the features of a dictionary row in the layouts of JUMAN, IPADIC, UniDic
// and Sudachi, and puts the tags of one into the terms of another.
package mecab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The standards that a row's tags may follow. Sudachi's are UniDic's.
const (
	JUMAN  = "juman"
	IPADIC = "ipadic"
	UniDic = "unidic"
)

// An Entry is what a row says of its word. A field that the row lacks, or gives as *, is empty.
type Entry struct {
	Standard string
	// Subpos joins the levels below the part of speech with hyphens: 固有名詞-地名-一般.
	POS, Subpos, CType, CForm string
	// Lemma is the dictionary form in the word's own spelling, and Normal in the spelling that stands for all.
	Lemma, Reading, Normal string
}

type features []string

func (f features) at(i int) string {
	if i >= len(f) || f[i] == "*" {
		return ""
	}
	return f[i]
}

// tags returns the six tags of IPADIC or UniDic that start at a feature.
func (f features) tags(standard string, from int) Entry {
	e := Entry{Standard: standard, POS: f.at(from), Subpos: f.at(from + 1), CType: f.at(from + 4), CForm: f.at(from + 5)}
	for level := from + 2; level < from+4 && f.at(level) != ""; level++ {
		e.Subpos += "-" + f.at(level)
	}
	return e
}

// Parse reads the cells that follow a row's cost, in whichever layout they have. It returns the
// word as a text has it, which is the row's first cell unless that is Sudachi's key in lower case.
func Parse(key string, cells []string) (word string, e Entry) {
	switch f := features(cells); {
	case f.areSudachi(key):
		f = slices.Clone(f)
		for i := range f {
			f[i] = sudachiEscapes.Replace(f[i])
		}
		if word = sudachiEscapes.Replace(key); sameWord(f[0], word) {
			word = f[0]
		}
		e = f.tags(UniDic, 1)
		if e.Lemma, e.Reading, e.Normal = word, f.at(7), f.at(8); !e.IsBaseForm() {
			e.Lemma = e.Normal // the row gives its dictionary form only as the number of another row
		}
		return word, e
	case f.areUniDic(key):
		return key, ParseUniDic(key, cells)
	case f.areIPADIC(key):
		e = f.tags(IPADIC, 0)
		e.Lemma, e.Reading = f.at(6), f.at(7)
		return key, e
	}
	return key, ParseJUMAN(cells)
}

var sudachiEscapes = strings.NewReplacer(`\u002c`, ",", `\u002C`, ",", `\u0022`, `"`, `\u0028`, "(", `\u0029`, ")", `\u002f`, "/", `\u002F`, "/")

// ParseJUMAN is [Parse] for a row that is known to be the JUMAN dictionary's.
func ParseJUMAN(cells []string) Entry {
	f := features(cells)
	note, _ := juman.Entry{Notes: f.at(6)}.Note("代表表記")
	normal, _, _ := strings.Cut(note, "/")
	return Entry{Standard: JUMAN, POS: f.at(0), Subpos: f.at(1), CType: f.at(2), CForm: f.at(3), Lemma: f.at(4), Reading: f.at(5), Normal: normal}
}

// ParseUniDic is [Parse] for a row that is known to be UniDic's.
func ParseUniDic(word string, cells []string) Entry {
	const lForm, lemma, pron, orthBase = 6, 7, 9, 10
	f := features(cells)
	e := f.tags(UniDic, 0)
	e.Lemma = f.at(orthBase)
	// Editions add columns in the middle. The shortest has no kana, and only the lexeme's reading is spelled as kana are.
	switch {
	case len(f) >= 28:
		e.Reading = f.at(20)
	case len(f) >= 25:
		e.Reading = f.at(17)
	case e.IsBaseForm():
		e.Reading = f.at(lForm)
	}
	e.Reading = cmp.Or(e.Reading, f.at(pron))
	// A lexeme may have a gloss, as in コンピューター-computer, and that of a name is only its reading.
	lexeme, _, _ := strings.Cut(f.at(lemma), "-")
	if isName := f.at(1) == "固有名詞"; !isName || !isKatakana(lexeme) {
		e.Normal = lexeme
	}
	if e.Lemma == "" {
		if e.Lemma = word; !e.IsBaseForm() {
			e.Lemma = lexeme
		}
	}
	return e
}

// IsBaseForm reports whether the entry's word is uninflected or in its dictionary form.
func (e Entry) IsBaseForm() bool {
	return e.CForm == "" || e.CForm == "基本形" || e.CForm == "終止形-一般" || e.CForm == "終止形"
}

var uniDicParts = strings.Fields("名詞 代名詞 形状詞 連体詞 副詞 接続詞 感動詞 動詞 形容詞 助動詞 助詞 接頭辞 接尾辞 記号 補助記号 空白")

// areSudachi reports features that start with the word as it is displayed, and only then have the tags.
func (f features) areSudachi(word string) bool {
	return len(f) >= 8 && slices.Contains(uniDicParts, f[1]) && (sameWord(f[0], word) || !slices.Contains(uniDicParts, f[0]) && f[0] != "特殊")
}

func (f features) areUniDic(word string) bool {
	// The ninth feature is the word itself, where IPADIC has its sound.
	repeatsWord := len(f) > 8 && !isKatakana(word) && sameWord(f[8], word) && f[7] != word || len(f) > 10 && f[8] == word && f[10] == word
	hasOwnTags := f.at(1) == "普通名詞" && slices.Contains([]string{"一般", "サ変可能", "形状詞可能", "副詞可能"}, f.at(2)) ||
		f.at(2) == "地名" || f.at(0) == "形状詞" || f.at(0) == "補助記号"
	return repeatsWord || hasOwnTags || len(f) >= 13 && (isKatakana(f[6]) || f.at(6) == "")
}

func (f features) areIPADIC(word string) bool {
	// Where JUMAN has the lemma, IPADIC has a conjugation type, which a noun lacks.
	isType := f.at(4) == "" || f.at(4) == "一段" || strings.Contains(f.at(4), "・") && strings.HasSuffix(f.at(5), "形")
	return isKatakana(f.at(7)) || len(f) > 6 && isType && (len(f) > 7 || f[6] == word)
}

func sameWord(a, b string) bool {
	return a == b || strings.EqualFold(text.Normalize(a), text.Normalize(b))
}

func isKatakana(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r != '・' && text.TypeOf(r) != text.Katakana })
}

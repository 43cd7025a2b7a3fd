package number

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Phrase is a number with the word that follows it.
type Phrase struct {
	// Number and Counter are normalised. Counter is empty for a number that stands alone.
	Number, Counter []rune
	// Reading is that of a word that is tagged as a counter, in hiragana. Any other word is read only if it is a known counter.
	Reading string
	// Before and After are the rest of the sentence.
	Before, After []rune
}

func isNumeral(r rune) bool {
	switch r {
	case '〇', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '億', '兆', '何', '数':
		return true
	}
	return '0' <= r && r <= '9'
}

// Length returns how many of a word's first characters are a number, which may be vague, as 数十 is, or a fraction, as 3分の1 is.
func Length(word []rune) int {
	for i := 0; i < len(word); i++ {
		switch r := word[i]; {
		case isNumeral(r):
		case (r == ',' || r == '.') && i > 0 && i+1 < len(word) && digitOf(word[i+1]) >= 0:
		case r == '分' && i > 0 && i+2 < len(word) && word[i+1] == 'の' && isNumeral(word[i+2]):
			i++
		default:
			return i
		}
	}
	return len(word)
}

// otherNumerals holds the readings of what a number may hold besides digits and places.
var otherNumerals = map[rune]string{'何': "なん", '数': "すう", '分': "ぶん", 'の': "の"}

// contractions are the sound changes within a number.
var contractions = strings.NewReplacer(
	"いちてん", "いってん", "はちてん", "はってん", "じゅうてん", "じゅってん", "ぜろてん", "れいてん",
	"いちちょう", "いっちょう", "はちちょう", "はっちょう", "じゅうちょう", "じゅっちょう", "なんひゃく", "なんびゃく", "なんせん", "なんぜん",
	"まんせん", "まんいっせん")

// plain returns the reading of a number that nothing follows.
func plain(number []rune) string {
	var out strings.Builder
	out.Grow(64)
	// Most numbers are a few digits, among which no sound changes.
	if len(number) <= 4 && !slices.ContainsFunc(number, func(r rune) bool { return r < '0' || r > '9' }) {
		Read(&out, number)
		return out.String()
	}
	for len(number) > 0 {
		exact := slices.IndexFunc(number, func(r rune) bool { return otherNumerals[r] != "" })
		if exact < 0 {
			Read(&out, number)
			break
		}
		Read(&out, number[:exact])
		out.WriteString(otherNumerals[number[exact]])
		number = number[exact+1:]
	}
	reading := contractions.Replace(out.String())
	if strings.HasPrefix(reading, "せんまん") {
		return "いっ" + reading
	}
	return reading
}

// Read returns the readings of the number and the counter, in hiragana. Where the
// word after the number is no counter, its reading is empty and the number's is the plain one.
func (p Phrase) Read() (number, counter string) {
	number = plain(p.Number)
	c, rest, known := findCounter(p.Counter)
	if !known {
		if p.Reading == "" {
			return number, ""
		}
		c = counterWord{reading: p.Reading, loan: text.TypeOf(p.Counter[0]) != text.Kanji || len(p.Counter) > 2}
	}
	if number, counter, ok := p.irregular(number, c, rest); ok {
		return number, counter + rest
	}
	for _, change := range c.changes {
		if stem, ok := strings.CutSuffix(number, change[0]); ok {
			return stem + change[1], c.reading + rest
		}
	}
	if native := slices.Index([]string{"いち", "に"}, number); c.native && native >= 0 {
		return nativeNumbers[native], c.reading + rest
	}
	number, counter = c.join(number)
	return number, counter + rest
}

var (
	nativeNumbers = strings.Fields("ひと ふた みっ よっ いつ むっ なな やっ ここの")
	days          = map[string]string{
		"に": "ふつ", "さん": "みっ", "よん": "よっ", "ご": "いつ", "ろく": "むい", "なな": "なの", "はち": "よう", "きゅう": "ここの",
		"じゅう": "とお", "じゅうよん": "じゅうよっ", "にじゅう": "はつ", "にじゅうよん": "にじゅうよっ",
	}
)

// NeedsCounter reports whether a number has a reading only before some counter, as みっ and ふた are.
func NeedsCounter(reading string) bool {
	return strings.HasSuffix(reading, "っ") || slices.Contains(boundReadings, reading)
}

var boundReadings = strings.Fields("ひと ふた ふつ み よ いつ む むい なの や よう ここの とお はつ はた つい ついたち")

// irregular returns the readings of a phrase that no rule of sound gives.
func (p Phrase) irregular(number string, c counterWord, rest string) (_, counter string, ok bool) {
	follows := func(chars string) bool {
		return rest == "" && len(p.After) > 0 && strings.ContainsRune(chars, p.After[0])
	}
	precedes := func(r rune) bool { return len(p.Before) > 0 && p.Before[len(p.Before)-1] == r }
	digit := slices.Index(digitNames[:], number)
	switch c.word {
	case "つ":
		if digit > 0 {
			return nativeNumbers[digit-1], "つ", true
		}
	case "人":
		if (digit == 1 || digit == 2) && !follows("前称三") && rest != "まえ" {
			return nativeNumbers[digit-1], "り", true
		}
	case "日":
		number = strings.TrimPrefix(number, "ぜろ") // as in 4月01日
		switch day, isNative := days[number]; {
		case isNative:
			return day, "か", true
		case number == "いち" && rest == "" && (precedes('月') || follows("付")):
			return "つい", "たち", true
		case number == "すう":
			return number, "じつ", true
		}
	case "歳", "才":
		if number == "にじゅう" && !follows("代") {
			return "はた", "ち", true
		}
	case "分":
		if follows("の") && len(p.After) > 1 && digitOf(p.After[1]) >= 0 {
			return number, "ぶん", true
		}
		if precedes('割') || precedes('度') && digit >= 0 || follows("咲袖丈粥") {
			return number, "ぶ", true
		}
	}
	return "", "", false
}

var (
	hSounds = []rune("はひふへほ")
	pSounds = []rune("ぱぴぷぺぽ")
)

// join applies the changes of sound where a number meets a counter.
func (c counterWord) join(number string) (_, counter string) {
	first, size := utf8.DecodeRuneInString(c.reading)
	counter, hardened := c.reading, c.reading
	h := slices.Index(hSounds, first)
	if c.loan {
		h = -1
	} else if h >= 0 {
		hardened = string(pSounds[h]) + c.reading[size:]
	}
	isK, isST, isP := strings.ContainsRune("かきくけこ", first), strings.ContainsRune("さしすせそたちつてと", first), h >= 0 || slices.Contains(pSounds, first)
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(number, ending) })
	}
	switch {
	case ends("じゅう") && (isK || isST || isP),
		ends("いち", "はち") && (isK && !c.loan || isST || isP),
		ends("ろく", "ゃく") && (isK || isP && !c.loan):
		return number[:len(number)-len("く")] + "っ", hardened
	case !ends("ん"):
		return number, counter
	case c.voiced == "":
		return number, hardened
	case ends("よん"):
		return number, counter
	}
	return number, c.voiced
}

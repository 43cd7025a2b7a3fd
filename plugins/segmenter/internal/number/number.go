// Package number reads numbers aloud, alone and with the counters that follow them.
package number

import (
	"slices"
	"strings"
)

var (
	digitNames = [10]string{"ぜろ", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"}
	// placeNames holds how each digit is read in the thousands, hundreds, tens and ones.
	placeNames = [4][10]string{
		{"", "せん", "にせん", "さんぜん", "よんせん", "ごせん", "ろくせん", "ななせん", "はっせん", "きゅうせん"},
		{"", "ひゃく", "にひゃく", "さんびゃく", "よんひゃく", "ごひゃく", "ろっぴゃく", "ななひゃく", "はっぴゃく", "きゅうひゃく"},
		{"", "じゅう", "にじゅう", "さんじゅう", "よんじゅう", "ごじゅう", "ろくじゅう", "ななじゅう", "はちじゅう", "きゅうじゅう"},
		{"", "いち", "に", "さん", "よん", "ご", "ろく", "なな", "はち", "きゅう"},
	}
	myriadNames = [4]string{"", "まん", "おく", "ちょう"}

	kanjiDigits  = []rune("〇一二三四五六七八九")
	kanjiPlaces  = []rune("千百十")
	kanjiMyriads = []rune("万億兆")
)

// digitOf returns the value of a digit of either script, or -1.
func digitOf(r rune) int {
	if '0' <= r && r <= '9' {
		return int(r - '0')
	}
	return slices.Index(kanjiDigits, r)
}

// Read writes the reading of a number such as 1,200, 3.5, 50万 or 三百六十, and reports whether chars is one.
func Read(out *strings.Builder, chars []rune) bool {
	for i, r := range chars {
		isPoint := (r == ',' || r == '.') && i > 0 && i+1 < len(chars) && digitOf(chars[i+1]) >= 0
		if digitOf(r) < 0 && !isPoint && (r < '一' || !slices.Contains(kanjiPlaces, r) && !slices.Contains(kanjiMyriads, r)) {
			return false
		}
	}
	var buffer [20]int
	digits, isFraction := buffer[:0], false
	for _, r := range chars {
		place, myriad := slices.Index(kanjiPlaces, r), slices.Index(kanjiMyriads, r)
		switch {
		case digitOf(r) >= 0:
			digits = append(digits, digitOf(r))
			continue
		case r == ',':
			continue
		case place >= 0 && len(digits) == 1 && !isFraction:
			out.WriteString(placeNames[place][digits[0]])
		default:
			readDigits(out, digits, isFraction)
			switch {
			case place >= 0:
				out.WriteString(placeNames[place][1])
			case myriad >= 0:
				out.WriteString(myriadNames[myriad+1])
			default:
				out.WriteString("てん")
			}
		}
		digits, isFraction = digits[:0], r == '.'
	}
	readDigits(out, digits, isFraction)
	return true
}

func readDigits(out *strings.Builder, digits []int, oneByOne bool) {
	if oneByOne || len(digits) > 4*len(myriadNames) || len(digits) > 0 && digits[0] == 0 {
		for _, d := range digits {
			out.WriteString(digitNames[d])
		}
		return
	}
	sounded := false
	for i, d := range digits {
		power := len(digits) - 1 - i
		out.WriteString(placeNames[3-power%4][d])
		if sounded = sounded || d != 0; sounded && power%4 == 0 {
			out.WriteString(myriadNames[power/4])
			sounded = false
		}
	}
}

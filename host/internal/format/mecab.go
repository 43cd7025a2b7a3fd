package format

import (
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

const wideSpace = "\u3000"

// vanishes reports whether MeCab would drop the token, as it does ASCII white space.
func vanishes(surface string) bool {
	return surface == "" || surface[0] <= ' ' && strings.Trim(surface, " \t\r\n\v\f") == ""
}

// wideSpaces counts the U+3000 from one token's end to the next one's start. To MeCab, each is a word.
func wideSpaces(text string, end, start int) int {
	if end >= start {
		return 0
	}
	return strings.Count(text[end:start], wideSpace)
}

// flatText returns d's text with a space for each line break and tab, which would break a record.
func flatText(d *sdk.Document) string {
	text := d.Text
	for _, breaker := range [...]string{"\n", "\r", "\t"} {
		if strings.IndexByte(text, breaker[0]) >= 0 {
			text = strings.ReplaceAll(text, breaker, " ")
		}
	}
	return text
}

func writeWakati(out *output) (encoder, error) {
	return encoder{encode: func(d *sdk.Document) error {
		if !out.warnIfFailed(d) {
			out.buffer = appendWakati(out.buffer, flatText(d), d.Layer("tokens").Ranges())
		}
		out.buffer = append(out.buffer, '\n')
		return nil
	}}, nil
}

func appendWakati(dst []byte, text string, tokens []sdk.Range) []byte {
	end := 0
	for _, r := range tokens {
		for range wideSpaces(text, end, r.Start) {
			dst = append(dst, wideSpace+" "...)
		}
		if surface := text[r.Start:r.End]; !vanishes(surface) {
			dst = append(append(dst, surface...), ' ')
		}
		end = r.End
	}
	for range wideSpaces(text, end, len(text)) {
		dst = append(dst, wideSpace+" "...)
	}
	return dst
}

var mecabFeatures = [...]string{"pos", "subpos", "ctype", "cform", "lemma", "reading"}

func writeMeCab(out *output) (encoder, error) {
	return encoder{encode: func(d *sdk.Document) error {
		if !out.warnIfFailed(d) {
			out.buffer = appendMeCab(out.buffer, flatText(d), d.Layer("tokens"))
		}
		out.print("EOS\n")
		return nil
	}}, nil
}

func appendMeCab(dst []byte, text string, tokens *sdk.Layer) []byte {
	const spaceLine = wideSpace + "\t特殊,空白,*,*," + wideSpace + "," + wideSpace + ",*\n"
	var features [len(mecabFeatures)][]string
	for f, name := range mecabFeatures {
		if _, ok := tokens.Spec().Attribute(name); ok {
			features[f] = tokens.Strings(name)
		}
	}
	end := 0
	for i, r := range tokens.Ranges() {
		for range wideSpaces(text, end, r.Start) {
			dst = append(dst, spaceLine...)
		}
		end = r.End
		surface := text[r.Start:r.End]
		if vanishes(surface) {
			continue
		}
		dst = append(append(dst, surface...), '\t')
		for _, column := range &features {
			switch {
			case column == nil || column[i] == "":
				dst = append(dst, '*', ',')
			case plainFeature(column[i]):
				dst = append(append(dst, column[i]...), ',')
			default:
				dst = append(appendQuoted(dst, strings.ReplaceAll(oneLine.Replace(column[i]), "\t", " ")), ',')
			}
		}
		dst = append(dst, '*', '\n')
	}
	for range wideSpaces(text, end, len(text)) {
		dst = append(dst, spaceLine...)
	}
	return dst
}

func plainFeature(feature string) bool {
	for i := 0; i < len(feature); i++ {
		switch b := feature[i]; {
		case b >= 0xE0:
			i += 2 // the rest of a kana or kanji
		case b == ',' || b == '"' || b < ' ':
			return false
		}
	}
	return true
}

// appendQuoted appends a field as CSV quotes it.
func appendQuoted(dst []byte, field string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(field, `"`, `""`)...), '"')
}

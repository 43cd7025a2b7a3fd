package treebank

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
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

// WriteWakati writes words with spaces between them.
func WriteWakati(out *stream.Output) (stream.Encoder, error) {
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		if !out.WarnIfFailed(d) {
			out.Buffer = appendWakati(out.Buffer, flatText(d), d.Layer("tokens").Ranges())
		}
		out.Buffer = append(out.Buffer, '\n')
		return nil
	}}, nil
}

func appendWakati(dst []byte, text string, tokens []sdk.Range) []byte {
	end := 0
	for _, r := range tokens {
		for range wideSpaces(text, end, r.Start) {
			dst = append(dst, wideSpace+" "...)
		}
		if !vanishes(text[r.Start:r.End]) {
			dst = append(appendWord(dst, text, r), ' ')
		}
		end = r.End
	}
	for range wideSpaces(text, end, len(text)) {
		dst = append(dst, wideSpace+" "...)
	}
	return dst
}

// appendWord appends a range of text. A copy of fixed length is two instructions, where any other is a call.
func appendWord(dst []byte, text string, r sdk.Range) []byte {
	const fixed = 16
	if r.End-r.Start > fixed || r.Start+fixed > len(text) || len(dst)+fixed > cap(dst) {
		return append(dst, text[r.Start:r.End]...)
	}
	*(*[fixed]byte)(dst[len(dst) : len(dst)+fixed]) = *(*[fixed]byte)(unsafe.Pointer(unsafe.StringData(text[r.Start:])))
	return dst[:len(dst)+r.End-r.Start]
}

// WriteMeCab writes MeCab's output.
func WriteMeCab(out *stream.Output) (stream.Encoder, error) {
	var lines featureLines
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		if !out.WarnIfFailed(d) {
			out.Buffer = appendMeCab(out.Buffer, flatText(d), d.Layer("tokens"), &lines)
		}
		out.Print("EOS\n")
		return nil
	}}, nil
}

func appendMeCab(dst []byte, text string, tokens *sdk.Layer, lines *featureLines) []byte {
	const spaceLine = wideSpace + "\t特殊,空白,*,*," + wideSpace + "," + wideSpace + ",*\n"
	table, rows := tokens.Table()
	if table != nil && (table != lines.table || table.Len() >= len(lines.starts)) {
		lines.fill(table)
	}
	end := 0
	for i, r := range tokens.Ranges() {
		for range wideSpaces(text, end, r.Start) {
			dst = append(dst, spaceLine...)
		}
		end = r.End
		switch {
		case vanishes(text[r.Start:r.End]):
		case table != nil:
			dst = append(appendWord(dst, text, r), lines.data[lines.starts[rows[i]]:lines.starts[rows[i]+1]]...)
		default:
			var features [len(corpus.MeCabFeatures)]string
			for f, name := range corpus.MeCabFeatures {
				features[f] = tokens.At(i).String(name)
			}
			dst = appendFeatures(appendWord(dst, text, r), &features)
		}
	}
	for range wideSpaces(text, end, len(text)) {
		dst = append(dst, spaceLine...)
	}
	return dst
}

// featureLines holds what follows the surface for each row of a table, which the documents of a batch share.
type featureLines struct {
	table  *sdk.Table
	data   []byte
	starts []int32
}

func (l *featureLines) fill(table *sdk.Table) {
	var columns [len(corpus.MeCabFeatures)]int
	for f, name := range corpus.MeCabFeatures {
		columns[f] = slices.IndexFunc(table.Attributes, func(a sdk.Attribute) bool { return a.Name == name })
	}
	l.table, l.data, l.starts = table, l.data[:0], append(l.starts[:0], 0)
	var features [len(corpus.MeCabFeatures)]string
	for i := range table.Len() {
		row := table.Row(i)
		for f, column := range &columns {
			if column >= 0 {
				features[f] = row[column]
			}
		}
		l.data = appendFeatures(l.data, &features)
		l.starts = append(l.starts, int32(len(l.data)))
	}
}

// appendFeatures appends the rest of a token's line.
func appendFeatures(dst []byte, features *[len(corpus.MeCabFeatures)]string) []byte {
	dst = append(dst, '\t')
	for _, feature := range features {
		switch {
		case feature == "":
			dst = append(dst, '*', ',')
		case plainFeature(feature):
			dst = append(append(dst, feature...), ',')
		default:
			dst = append(corpus.AppendQuoted(dst, strings.ReplaceAll(stream.OneLine.Replace(feature), "\t", " ")), ',')
		}
	}
	return append(dst, '*', '\n')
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

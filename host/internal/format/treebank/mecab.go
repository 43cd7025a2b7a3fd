package treebank

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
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
	if table != nil {
		lines.use(table)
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
			dst = append(appendWord(dst, text, r), lines.of(rows[i], text[r.Start:r.End])...)
		default:
			var values mecabValues
			for f, name := range mecabAttributes {
				values[f] = tokens.At(i).String(name)
			}
			dst = appendFeatures(appendWord(dst, text, r), text[r.Start:r.End], &values)
		}
	}
	for range wideSpaces(text, end, len(text)) {
		dst = append(dst, spaceLine...)
	}
	return dst
}

var mecabAttributes = append(corpus.MeCabFeatures[:], "normal")

// mecabValues holds a token's mecabAttributes.
type mecabValues [len(corpus.MeCabFeatures) + 1]string

// featureLines holds what follows the surface for each row of a table, which the documents of a batch share.
type featureLines struct {
	table   *sdk.Table
	columns [len(mecabValues{})]int
	data    []byte
	lines   [][2]int32 // in data; empty until the row is first asked for
}

func (l *featureLines) use(table *sdk.Table) {
	if table != l.table {
		l.table, l.data, l.lines = table, l.data[:0], l.lines[:0]
		for f, name := range mecabAttributes {
			l.columns[f] = slices.IndexFunc(table.Attributes, func(a sdk.Attribute) bool { return a.Name == name })
		}
	}
	l.lines = append(l.lines, make([][2]int32, table.Len()-len(l.lines))...)
}

// of returns the line of a row. Words that share a row share their lemma and reading, so any one's surface serves.
func (l *featureLines) of(row uint32, surface string) []byte {
	line := &l.lines[row]
	if line[1] == 0 {
		var values mecabValues
		cells := l.table.Row(int(row))
		for f, column := range &l.columns {
			if column >= 0 {
				values[f] = cells[column]
			}
		}
		line[0], l.data = int32(len(l.data)), appendFeatures(l.data, surface, &values)
		line[1] = int32(len(l.data))
	}
	return l.data[line[0]:line[1]]
}

// appendFeatures appends the rest of a token's line.
func appendFeatures(dst []byte, surface string, values *mecabValues) []byte {
	const lemma, reading, normal = 4, 5, 6
	dst = append(dst, '\t')
	for i, feature := range values {
		start := len(dst)
		switch {
		case feature == "":
			dst = append(dst, '*')
		case i == normal:
			dst = juman.AppendNormalNote(dst, surface, values[lemma], values[reading], feature)
		default:
			dst = append(dst, feature...)
		}
		if !plainFeature(dst[start:]) {
			dst = corpus.AppendQuoted(dst[:start], strings.ReplaceAll(stream.OneLine.Replace(string(dst[start:])), "\t", " "))
		}
		dst = append(dst, ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func plainFeature(feature []byte) bool {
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

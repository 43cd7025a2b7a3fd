package treebank

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// kyteaLevels are the tags after a word. The first two are those of KyTea's own models.
var kyteaLevels = []string{"pos", "reading", "subpos", "ctype", "cform", "lemma"}

var gapSpec = sdk.LayerSpec{Name: "gaps", Attributes: []sdk.Attribute{{Name: "boundary", Type: sdk.Bool}}}

// A kyteaUnit is a word of full notation or a character of partial, with its tags and the mark after it.
type kyteaUnit struct {
	text string
	tags []string
	mark byte // '|' for a boundary, '-' for none, ' ' or '?' if unknown
}

// cutKyTea splits s before its first unescaped byte of stops, and unescapes what is before that.
func cutKyTea(s, stops string) (field, rest string) {
	var plain []byte
	for ; s != "" && strings.IndexByte(stops, s[0]) < 0; s = s[1:] {
		if s[0] == '\\' && len(s) > 1 {
			s = s[1:]
		}
		plain = append(plain, s[0])
	}
	return string(plain), s
}

// cutKyTeaTags takes the first candidate of each tag at the start of s.
func cutKyTeaTags(s, ends string) (tags []string, rest string) {
	for strings.HasPrefix(s, "/") {
		tag, rest := cutKyTea(s[1:], "/&"+ends)
		if strings.HasPrefix(s, "/*") {
			tag = unstar(tag)
		}
		tags = append(tags, tag)
		_, s = cutKyTea(rest, "/"+ends)
	}
	return tags, s
}

func parseFull(line string) (units []kyteaUnit, err error) {
	for line = strings.TrimLeft(line, " "); line != ""; line = strings.TrimLeft(line, " ") {
		u, before := kyteaUnit{mark: '|'}, line
		u.text, line = cutKyTea(line, " /|")
		if u.text == "" && line[0] == '|' {
			u.text, line = "|", line[1:]
		}
		if u.tags, line = cutKyTeaTags(line, " "); u.text == "" {
			return nil, errors.New(`a tag has no word before it; write a slash in the text as \/`)
		}
		if line != "" && line[0] != ' ' || runsOn(before[:len(before)-len(line)]) {
			return nil, errors.New(`partial annotation needs one of |, - and a space between every two characters; in full annotation, write a bar in a word as \|`)
		}
		units = append(units, u)
	}
	return units, nil
}

// runsOn reports whether a word's tags hold a bare bar, as those of a line of partial annotation with a slip in it do.
func runsOn(word string) bool {
	for _, tags := cutKyTea(word, "/"); tags != ""; {
		var tag string
		if tag, tags = cutKyTea(tags[1:], "/|"); strings.HasPrefix(tags, "|") && (tag != "" || len(tags) > 1 && tags[1] != '/') {
			return true
		}
	}
	return false
}

// parsePartial returns nil unless every gap of the line has one mark. KyTea itself escapes nothing
// when it writes this notation, so a mark that stands where a character must is that character.
func parsePartial(line string) (units []kyteaUnit) {
	for line = strings.TrimRight(line, " "); line != ""; {
		if len(line) > 1 {
			line = strings.TrimPrefix(line, `\`)
		}
		_, size := utf8.DecodeRuneInString(line)
		u := kyteaUnit{text: line[:size], mark: '|'}
		if u.tags, line = cutKyTeaTags(line[size:], "| "); line != "" {
			if u.mark, line = line[0], line[1:]; strings.IndexByte("|-? ", u.mark) < 0 || u.mark != '|' && (line == "" || u.tags != nil) {
				return nil
			}
		}
		units = append(units, u)
	}
	return units
}

// notation says whether a line is partial annotation, and whether it could only be that way.
// "熱 が" and "3-4" could be either.
func notation(line string) (partial, sure bool) {
	units := parsePartial(line)
	if units == nil {
		return false, !stream.Blank(line)
	}
	for i, u := range units[:len(units)-1] {
		if u.mark == '|' || u.mark != ' ' && len(u.text)+len(units[i+1].text) > 2 {
			return true, true
		}
	}
	return false, false
}

// ReadKyTea reads KyTea's full or partial annotation.
func ReadKyTea(s *stream.Source) (stream.Decoder, error) {
	lines, err := s.Lines()
	partial, settled := stream.Extension(s.Path) == ".part", false
	return stream.EachLine(lines, func(line string) (*sdk.Document, error) {
		// A line that could be either goes with the last that could not or, at the top, with the next.
		if is, sure := notation(line); sure {
			partial = is
		} else if !settled && s.Size >= 0 {
			for ahead := range strings.Lines(lines.Ready + string(lines.Unread)) {
				if is, sure := notation(strings.TrimRight(ahead, "\r\n")); sure {
					partial = is
					break
				}
			}
		}
		settled = true
		units, err := parseFull(line)
		if partial {
			units, err = parsePartial(line), nil
		}
		if err != nil {
			return nil, err
		}
		d, unused := kyteaDocument(units)
		if unused > 0 {
			s.In.Note("tags left out because their word's ends are not known, or past the sixth", unused, s.Place(lines.Number))
		}
		return d, nil
	}), err
}

func kyteaDocument(units []kyteaUnit) (d *sdk.Document, unusedTags int) {
	var text strings.Builder
	for _, u := range units {
		text.WriteString(u.text)
	}
	d = &sdk.Document{Text: text.String()}
	if sentences := d.NewLayer(corpus.SentenceSpec); !stream.Blank(d.Text) {
		sentences.Add(0, len(d.Text))
	}
	tokens := d.NewLayer(sdk.LayerSpec{Name: "tokens"})
	var gaps *sdk.Layer
	if slices.ContainsFunc(units, func(u kyteaUnit) bool { return u.mark == ' ' || u.mark == '?' }) {
		gaps = d.NewLayer(gapSpec)
	}
	start, end, known := 0, 0, true
	for _, u := range units {
		end += len(u.text)
		if u.mark != '|' && u.mark != '-' {
			known = false
		} else if gaps != nil && end < len(d.Text) {
			gaps.Add(end, end).SetBool("boundary", u.mark == '|')
		}
		if u.mark != '|' {
			continue
		}
		used := 0
		if known && (u.tags != nil || !stream.Blank(d.Text[start:end])) {
			token := tokens.Add(start, end)
			for ; used < min(len(u.tags), len(kyteaLevels)); used++ {
				token.SetString(kyteaLevels[used], u.tags[used])
			}
		}
		unusedTags += len(u.tags) - used
		start, known = end, true
	}
	return d, unusedTags
}

var (
	kyteaEscapes = strings.NewReplacer(`\`, `\\`, " ", `\ `, "/", `\/`, "&", `\&`, "|", `\|`, "\r", `\ `, "\n", `\ `)
	partialMarks = strings.NewReplacer("-", `\-`, "?", `\?`)
)

// WriteKyTea writes KyTea's full or partial annotation.
func WriteKyTea(out *stream.Output) (stream.Encoder, error) {
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		switch {
		case out.WarnIfFailed(d):
			out.Print("\n")
			return nil
		case d.Layer("gaps") != nil:
			out.Print(partialLine(d), "\n")
			return nil
		}
		s, err := NewSyntax(out, d)
		if err != nil {
			return err
		}
		var words []string
		endLine := func() {
			line := strings.Join(words, " ")
			if partial, _ := notation(line); partial {
				line = partialMarks.Replace(line)
			}
			out.Print(line, "\n")
			words = words[:0]
		}
		for t := 0; t <= len(s.Ranges); t++ {
			for i, gap := range strings.Split(s.GapBefore(t), "\n") {
				if i > 0 && len(words) > 0 {
					endLine()
				}
				if gap = strings.TrimSuffix(gap, "\r"); gap != "" {
					words = append(words, kyteaEscapes.Replace(gap))
				}
			}
			if t < len(s.Ranges) {
				words = append(words, kyteaEscapes.Replace(s.Surface(t))+kyteaTags(s.Tokens.At(t)))
			}
		}
		if len(words) > 0 || len(s.Ranges) == 0 && !strings.Contains(strings.Trim(d.Text, "\r\n"), "\n") {
			endLine()
		}
		return nil
	}}, nil
}

func kyteaTags(token sdk.Span) string {
	tags, absent := "", 0
	for _, level := range kyteaLevels {
		tag := kyteaEscapes.Replace(token.String(level))
		switch tag {
		case "":
			absent++
			continue
		case "*":
			tag = `\*`
		}
		tags, absent = tags+strings.Repeat("/*", absent)+"/"+tag, 0
	}
	return tags
}

func partialLine(d *sdk.Document) string {
	marks, tags := map[int]string{}, map[int]string{}
	for gap := range d.Layer("gaps").All() {
		if boundary, ok := gap.Bool("boundary"); boundary {
			marks[gap.Start] = "|"
		} else if ok {
			marks[gap.Start] = "-"
		}
	}
	for token := range d.Layer("tokens").All() {
		if token.End == len(d.Text) || marks[token.End] == "|" {
			tags[token.End] = kyteaTags(token)
		}
	}
	var line strings.Builder
	for i, r := range d.Text {
		if i > 0 {
			line.WriteString(tags[i] + cmp.Or(marks[i], " "))
		}
		line.WriteString(partialMarks.Replace(kyteaEscapes.Replace(string(r))))
	}
	return line.String() + tags[len(d.Text)]
}

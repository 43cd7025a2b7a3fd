package format

import (
	"cmp"
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

//go:embed juman.txt
var jumanTable string

// jumanNumbers holds JUMAN's number for {"pos", 名詞, ""}, {"pos", 名詞, 地名} and their like.
var jumanNumbers = sync.OnceValue(func() map[[3]string]string {
	numbers := map[[3]string]string{}
	for line := range strings.Lines(jumanTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Fields(line)
		tag, number, _ := strings.Cut(fields[1], ":")
		numbers[[3]string{fields[0], tag}] = number
		for _, field := range fields[2:] {
			subtag, number, _ := strings.Cut(field, ":")
			numbers[[3]string{fields[0], tag, subtag}] = number
		}
	}
	return numbers
})

var (
	safeSID      = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	knpCases     = map[string]string{"ga": "ガ", "wo": "ヲ", "ni": "ニ"}
	knpRelTarget = strings.NewReplacer(`"`, "”", "<", "＜", ">", "＞")
)

type knpWriter struct {
	*output
	count    int
	previous string // the last document's id, as a reader takes it from the S-ID

	*syntax
	prefix   string       // of the S-IDs
	bunsetsu [][]bunsetsu // by sentence
	base     [][]bunsetsu // the base phrases, by sentence
}

func writeKNP(out *output) (encoder, error) {
	w := &knpWriter{output: out}
	return encoder{encode: w.document}, nil
}

func (w *knpWriter) document(d *sdk.Document) (err error) {
	marks := w.name(d.ID)
	if w.warnIfFailed(d) {
		d = &sdk.Document{Text: d.Text}
	}
	if w.syntax, err = newSyntax(d); err != nil {
		return err
	}
	if len(w.sentences) == 0 {
		w.print("# S-ID:", w.prefix, "1", marks, headerMark("BEFORE", d.Text, ""), "\nEOS\n")
		return nil
	}
	w.divide(d.Layer("predicates"))
	for i, s := range w.sentences {
		if i == 0 {
			marks += headerMark("BEFORE", w.gapBefore(0), "")
		} else {
			marks = headerMark("BEFORE", w.gapBefore(s.first), "\n")
		}
		if i == len(w.sentences)-1 {
			marks += headerMark("AFTER", w.gapBefore(s.end), "")
		}
		w.print("# S-ID:", w.prefix, strconv.Itoa(i+1), marks, "\n")
		w.sentence(i)
		w.print("EOS\n")
	}
	return nil
}

// name chooses the S-IDs, and returns the header field that a reader needs if they do not give it the id.
func (w *knpWriter) name(id string) string {
	w.count++
	if w.prefix = id + "-"; !safeSID.MatchString(id) {
		w.prefix = "d" + strconv.Itoa(w.count) + "-"
	}
	derived, previous := documentOf(w.prefix+"1"), w.previous
	if w.previous = derived; derived == id && derived != previous {
		return ""
	}
	return " KAISEKI-ID:" + escapePercent(id, "")
}

func headerMark(key, value, usual string) string {
	if value == usual {
		return ""
	}
	return " KAISEKI-" + key + ":" + escapePercent(value, "")
}

// divide makes base phrases such that every predicate and argument is the head word of one.
func (w *knpWriter) divide(predicates *sdk.Layer) {
	marked := map[int]bool{}
	for t, predicate := range w.predicates {
		marked[t] = true
		for _, link := range predicate.Links() {
			if argument, ok := w.tokenAt(link.Range); ok {
				marked[argument] = true
			}
		}
	}
	w.bunsetsu, w.base = w.bunsetsu[:0], w.base[:0]
	for _, s := range w.sentences {
		units := w.syntax.bunsetsu(s)
		w.bunsetsu = append(w.bunsetsu, units)
		if units == nil && predicates != nil {
			units = []bunsetsu{{first: s.first, end: s.end, head: -1}}
		}
		var base []bunsetsu
		last := make([]int, len(units)) // each bunsetsu's last base phrase
		for i, u := range units {
			base = w.appendBasePhrases(base, u, marked)
			last[i] = len(base) - 1
		}
		for i, u := range units {
			if base[last[i]].head, base[last[i]].relation = -1, u.relation; u.head >= 0 {
				base[last[i]].head = last[u.head]
			}
		}
		w.base = append(w.base, base)
	}
}

func (w *knpWriter) appendBasePhrases(base []bunsetsu, u bunsetsu, marked map[int]bool) []bunsetsu {
	first, head := u.first, u.first
	for t := first + 1; t < u.end; t++ {
		rank, best := headRank(w.pos[t]), headRank(w.pos[head])
		startsWord := rank == contentWord || w.pos[t] == "接頭辞"
		if best == contentWord && startsWord || marked[t] && rank <= best || marked[head] && rank > best {
			base = append(base, bunsetsu{first: first, end: t, head: len(base) + 1})
			first, head = t, t
		} else if rank > best {
			head = t
		}
	}
	return append(base, bunsetsu{first: first, end: u.end})
}

func (w *knpWriter) sentence(i int) {
	s, units, base := w.sentences[i], w.bunsetsu[i], w.base[i]
	for t := s.first; t < s.end; t++ {
		if t > s.first {
			for _, r := range w.gapBefore(t) {
				field := escapeKNP(string(r))
				w.print(field, " ", field, " ", field, " 特殊 1 空白 6 * 0 * 0 NIL ", exactMark("gap", string(r)), "\n")
			}
		}
		if len(units) > 0 && units[0].first == t {
			w.print("* ", dependency(units[0]), "\n")
			units = units[1:]
		}
		if len(base) > 0 && base[0].first == t {
			w.print("+ ", dependency(base[0]), w.relations(base[0]), "\n")
			base = base[1:]
		}
		w.word(t)
		w.spill()
	}
}

func dependency(u bunsetsu) string {
	if len(u.relation) != 1 || !strings.Contains("DPIA", u.relation) {
		u.relation = "D"
	}
	return strconv.Itoa(u.head) + u.relation
}

func (w *knpWriter) relations(u bunsetsu) string {
	predicate, ok := w.predicates[headWord(w.pos, u.first, u.end)]
	if !ok {
		return ""
	}
	tags := " "
	for _, link := range predicate.Links() {
		t, ok := w.tokenAt(link.Range)
		if !ok || knpCases[link.Role] == "" {
			continue
		}
		kind := `<rel type="` + knpCases[link.Role] + `"`
		if strings.Contains(tags, kind) {
			kind += ` mode="AND"`
		}
		sentence := w.sentenceOf(t)
		tags += kind + ` target="` + knpRelTarget.Replace(escapeKNP(w.surface(t))) + `" sid="` + w.prefix + strconv.Itoa(sentence+1) +
			`" id="` + strconv.Itoa(unitOf(w.base[sentence], t)) + `"/>`
	}
	for t := u.first; t < u.end && tags != " "; t++ {
		if predicative(w.tokens.At(t)) {
			return tags
		}
	}
	return tags + exactMark("predicate", "true")
}

func (w *knpWriter) word(t int) {
	token, surface, marks := w.tokens.At(t), w.surface(t), ""
	fields := [11]string{escapeKNP(surface)}
	seen := unescapeKNP(fields[0], false)
	if seen != surface {
		marks = exactMark("text", surface)
	}
	for i, name := range mecabFeatures {
		tag := token.String(name)
		field := escapeKNP(cmp.Or(tag, "*"))
		if fields[knpFields[i]] = field; knpTag(i, unescapeKNP(field, false), seen) != tag {
			marks += exactMark(name, tag)
		}
	}
	numbers := jumanNumbers()
	for i, kind := range [...]string{"pos", "ctype"} {
		at := 3 + 4*i
		fields[at+1] = cmp.Or(numbers[[3]string{kind, fields[at]}], "0")
		fields[at+3] = cmp.Or(numbers[[3]string{kind, fields[at], fields[at+2]}], "0")
	}
	for _, field := range fields {
		w.print(field, " ")
	}
	if w.print("NIL"); marks != "" {
		w.print(" ", marks)
	}
	w.print("\n")
}

func exactMark(name, value string) string {
	return exactPrefix + name + ":" + escapePercent(value, `<>"\`) + ">"
}

// escapeKNP returns the nearest thing to text that a field can hold.
func escapeKNP(text string) string {
	switch text {
	case " ":
		return `\␣`
	case "\t":
		return `\t`
	}
	return strings.Map(func(r rune) rune {
		if awkward(r) {
			return '\u3000'
		}
		return r
	}, text)
}

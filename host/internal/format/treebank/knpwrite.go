package treebank

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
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
	knpRelTarget = strings.NewReplacer(`"`, "”", "<", "＜", ">", "＞")
)

type knpWriter struct {
	*stream.Output
	count    int
	previous string // the last document's id, as a reader takes it from the S-ID

	*juman.Syntax
	prefix   string             // of the S-IDs
	bunsetsu [][]juman.Bunsetsu // by sentence
	base     [][]juman.Bunsetsu // the base phrases, by sentence
	entities map[int]string     // their tags, by the first token of a base phrase
}

// WriteKNP writes KNP's format.
func WriteKNP(out *stream.Output) (stream.Encoder, error) {
	w := &knpWriter{Output: out}
	return stream.Encoder{Encode: w.document}, nil
}

func (w *knpWriter) document(d *sdk.Document) (err error) {
	marks := w.name(d.ID)
	if w.WarnIfFailed(d) {
		d = &sdk.Document{Text: d.Text}
	}
	if w.Syntax, err = NewSyntax(w.Output, d); err != nil {
		return err
	}
	if len(w.Sentences) == 0 {
		w.Print("# S-ID:", w.prefix, "1", marks, headerMark("BEFORE", d.Text, ""), "\nEOS\n")
		return nil
	}
	w.divide(d.Layer("predicates") != nil || d.Layer("entities") != nil)
	w.tagEntities(d)
	for i, s := range w.Sentences {
		if i == 0 {
			marks += headerMark("BEFORE", w.GapBefore(0), "")
		} else {
			marks = headerMark("BEFORE", w.GapBefore(s.First), "\n")
		}
		if i == len(w.Sentences)-1 {
			marks += headerMark("AFTER", w.GapBefore(s.End), "")
		}
		w.Print("# S-ID:", w.prefix, strconv.Itoa(i+1), marks, "\n")
		w.sentence(i)
		w.Print("EOS\n")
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
	return " KAISEKI-ID:" + corpus.EscapePercent(id, "")
}

func headerMark(key, value, usual string) string {
	if value == usual {
		return ""
	}
	return " KAISEKI-" + key + ":" + corpus.EscapePercent(value, "")
}

// divide makes base phrases such that every predicate and argument is the head word of one.
// If they are needed, a sentence without phrases is one bunsetsu.
func (w *knpWriter) divide(needed bool) {
	marked := map[int]bool{}
	for t, predicate := range w.Predicates {
		marked[t] = true
		for _, link := range predicate.Links() {
			if argument, ok := w.TokenAt(link.Range); ok {
				marked[argument] = true
			}
		}
	}
	w.bunsetsu, w.base = w.bunsetsu[:0], w.base[:0]
	for _, s := range w.Sentences {
		units := w.Bunsetsu(s)
		if units == nil && needed {
			units = []juman.Bunsetsu{{First: s.First, End: s.End, Head: -1}}
		}
		w.bunsetsu = append(w.bunsetsu, units)
		var base []juman.Bunsetsu
		last := make([]int, len(units)) // each bunsetsu's last base phrase
		for i, u := range units {
			base = w.AppendBasePhrases(base, u, marked)
			last[i] = len(base) - 1
		}
		for i, u := range units {
			if base[last[i]].Head, base[last[i]].Relation = -1, u.Relation; u.Head >= 0 {
				base[last[i]].Head = last[u.Head]
			}
		}
		w.base = append(w.base, base)
	}
}

func (w *knpWriter) sentence(i int) {
	s, units, base := w.Sentences[i], w.bunsetsu[i], w.base[i]
	for t := s.First; t < s.End; t++ {
		if t > s.First {
			for _, r := range w.GapBefore(t) {
				field := escapeKNP(string(r))
				w.Print(field, " ", field, " ", field, " 特殊 1 空白 6 * 0 * 0 NIL ", exactMark("gap", string(r)), "\n")
			}
		}
		if len(units) > 0 && units[0].First == t {
			w.Print("* ", dependency(units[0]), "\n")
			units = units[1:]
		}
		if len(base) > 0 && base[0].First == t {
			w.Print(strings.TrimSuffix("+ "+dependency(base[0])+" "+w.predicateTags(base[0])+w.entities[t], " "), "\n")
			base = base[1:]
		}
		w.word(t)
		w.Spill()
	}
}

func dependency(u juman.Bunsetsu) string {
	if len(u.Relation) != 1 || !strings.Contains("DPIA", u.Relation) {
		u.Relation = "D"
	}
	return strconv.Itoa(u.Head) + u.Relation
}

// predicateTags returns the tags of a base phrase whose head word is a predicate.
func (w *knpWriter) predicateTags(u juman.Bunsetsu) (tags string) {
	predicate, ok := w.Predicates[juman.HeadWord(w.POS, u.First, u.End)]
	if !ok {
		return ""
	}
	core := false
	relate := func(role, target string) {
		kind := `<rel type="` + knpCases[role] + `"`
		if strings.Contains(tags, kind) {
			kind += ` mode="AND"`
		}
		tags, core = tags+kind+` target=`+target+"/>", core || slices.Contains(coreRoles, role)
	}
	for _, link := range predicate.Links() {
		if t, ok := w.TokenAt(link.Range); ok && knpCases[link.Role] != "" {
			sentence := w.SentenceOf(t)
			relate(link.Role, `"`+knpRelTarget.Replace(escapeKNP(w.Surface(t)))+`" sid="`+w.prefix+strconv.Itoa(sentence+1)+
				`" id="`+strconv.Itoa(juman.UnitOf(w.base[sentence], t))+`"`)
		}
	}
	for _, implied := range impliedSubjects(predicate) {
		if i := slices.Index(impliedValues, implied); i >= 0 {
			relate("ga", `"`+exophors[i]+`"`)
		}
	}
	tags += grammarFeatures(predicate, w.POS[u.First:u.End])
	for t := u.First; t < u.End && core; t++ {
		if juman.Predicative(w.Tokens.At(t)) {
			return tags
		}
	}
	return tags + exactMark("predicate", "true")
}

func (w *knpWriter) word(t int) {
	token, surface, marks := w.Tokens.At(t), w.Surface(t), ""
	fields := [11]string{escapeKNP(surface)}
	seen := unescapeKNP(fields[0], false)
	if seen != surface {
		marks = exactMark("text", surface)
	}
	for i, name := range corpus.MeCabFeatures {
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
		w.Print(field, " ")
	}
	semantics := "NIL"
	if normal := token.String("normal"); normal != "" {
		semantics = `"` + knpRelTarget.Replace(escapeKNP(string(juman.AppendNormalNote(nil, surface, token.String("lemma"), token.String("reading"), normal)))) + `"`
		if normalOf(semantics) != normal {
			marks += exactMark("normal", normal)
		}
	}
	if w.Print(semantics); marks != "" {
		w.Print(" ", marks)
	}
	w.Print("\n")
}

func exactMark(name, value string) string {
	return exactPrefix + name + ":" + corpus.EscapePercent(value, `<>"\`) + ">"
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
		if corpus.Awkward(r) {
			return '\u3000'
		}
		return r
	}, text)
}

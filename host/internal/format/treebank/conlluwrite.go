package treebank

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

type conlluWriter struct {
	*stream.Output
	*juman.Syntax
	// treebank says that the tokens have their own UPOS or heads, as when they were read from one.
	treebank bool
	count    int              // of sentences
	wordless int              // documents
	entities map[int][]string // their MISC entries, by token
}

// WriteCoNLLU writes CoNLL-U.
func WriteCoNLLU(out *stream.Output) (stream.Encoder, error) {
	w := &conlluWriter{Output: out}
	return stream.Encoder{Encode: w.document, Finish: func() error {
		if w.wordless > 0 && out.Warn != nil {
			out.Warn(fmt.Sprintf("documents left out because they have no word, and CoNLL-U has no empty sentence: %d", w.wordless))
		}
		return nil
	}}, nil
}

func (w *conlluWriter) document(d *sdk.Document) (err error) {
	if w.WarnIfFailed(d) {
		return nil
	}
	if w.Syntax, err = NewSyntax(w.Output, withoutSpaceTokens(d)); err != nil {
		return err
	}
	if len(w.Sentences) == 0 {
		w.wordless++
		return nil
	}
	w.Print("# newdoc id = ", norm.NFC.String(corpus.EscapePercent(d.ID, "")), "\n")
	w.markEntities(d)
	_, w.treebank = w.Tokens.Spec().Attribute("upos")
	if w.treebank = w.treebank || w.Tokens.HasLinks(); !w.treebank {
		w.Print("# kaiseki_layers = sentences tokens")
		for _, name := range []string{"phrases", "predicates", "entities"} {
			if d.Layer(name) != nil {
				w.Print(" ", name)
			}
		}
		w.Print("\n")
	}
	for _, s := range w.Sentences {
		w.sentence(s)
	}
	return nil
}

// withoutSpaceTokens leaves out the tokens that CoNLL-U forbids.
func withoutSpaceTokens(d *sdk.Document) *sdk.Document {
	tokens := d.Layer("tokens")
	if !slices.ContainsFunc(tokens.Ranges(), func(r sdk.Range) bool { return stream.Blank(d.Text[r.Start:r.End]) }) {
		return d
	}
	d = d.Clone()
	corpus.CopySpans(d, tokens.Spec(), slices.DeleteFunc(slices.Collect(tokens.All()), func(token sdk.Span) bool { return stream.Blank(token.Text()) }))
	return d
}

func (w *conlluWriter) sentence(s juman.Sentence) {
	w.count++
	w.Print("# sent_id = ", strconv.Itoa(w.count), "\n# text = ")
	for t := s.First; t < s.End; t++ {
		if t > s.First && w.GapBefore(t) != "" {
			w.Print(" ")
		}
		w.Print(udColumn(w.Surface(t)))
	}
	w.Print("\n")
	units := w.Bunsetsu(s)
	tree := w.tree(s, units)
	var misc []string
	for t := s.First; t < s.End; t++ {
		token := w.Tokens.At(t)
		xpos := token.String("pos")
		if subpos := token.String("subpos"); subpos != "" {
			xpos += "-" + subpos
		}
		columns := []string{
			strconv.Itoa(t - s.First + 1), udColumn(w.Surface(t)), udColumn(token.String("lemma")), w.upos(t), udTag(xpos),
			udTag(token.String("feats")), strconv.Itoa(tree[t-s.First].head + 1), tree[t-s.First].relation, "_",
		}
		misc = append(append(w.tagMisc(misc[:0], t, columns), w.structureMisc(t, s, units)...), w.entities[t]...)
		if tree[t-s.First].guessed {
			misc = append(misc, exactKey("head")+"=_")
		}
		slices.Sort(misc)
		w.Print(strings.Join(columns, "\t"), "\t", cmp.Or(strings.Join(misc, "|"), "_"), "\n")
		w.Spill()
	}
	w.Print("\n")
}

var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")

// upos returns a word's own universal tag, or else the nearest to its part of speech.
func (w *conlluWriter) upos(t int) string {
	token := w.Tokens.At(t)
	if own := token.String("upos"); own != "" {
		return udTag(own)
	}
	if slices.Contains(universalTags, w.POS[t]) {
		return w.POS[t]
	}
	return juman.UniversalTag(w.POS[t], token.String("subpos"))
}

// An arc is a word's HEAD, as an index in its sentence or -1, and its DEPREL.
type arc struct {
	head     int
	relation string
	guessed  bool // in a treebank, the word has no such head of its own
}

// tree returns a sentence's tree: its words' own, or the one that its bunsetsu imply. CoNLL-U
// demands a single root, so any other word without a head depends on it, by the unspecified relation.
func (w *conlluWriter) tree(s juman.Sentence, units []juman.Bunsetsu) []arc {
	tree := slices.Repeat([]arc{{head: -1}}, s.End-s.First)
	attach := func(t, head int, relation string) { tree[t-s.First] = arc{head: head - s.First, relation: relation} }
	if !w.treebank {
		w.UniversalTree(s, units, attach)
	}
	root := -1
	for t := s.First; t < s.End; t++ {
		token := w.Tokens.At(t)
		for _, link := range token.Links() {
			if head, ok := w.TokenAt(link.Range); ok && link.Role == "head" && s.First <= head && head < s.End && head != t {
				attach(t, head, udTag(cmp.Or(token.String("deprel"), "dep")))
			}
		}
		if tree[t-s.First].head < 0 && (root < 0 || w.Tokens.At(root).String("deprel") != "root") {
			root = t
		}
	}
	for i := range tree {
		if tree[i].head < 0 {
			tree[i] = arc{root - s.First, "dep", w.treebank}
		}
	}
	if root >= 0 {
		tree[root-s.First] = arc{head: -1, relation: "root"}
	}
	return tree
}

// tagMisc appends the MISC entries for a word's tags and white space.
func (w *conlluWriter) tagMisc(misc []string, t int, columns []string) []string {
	token := w.Tokens.At(t)
	add := func(key, value string) { misc = append(misc, key+"="+escapeMisc(value)) }
	if columns[udForm] != w.Surface(t) {
		add("ExactText", w.Surface(t))
	}
	for _, tag := range udTags(columns) {
		if value := token.String(tag[0]); value != tag[1] {
			add(exactKey(tag[0]), value)
		}
	}
	for _, tag := range [...][2]string{{"upos", columns[udUPOS]}, {"deprel", columns[udDeprel]}} {
		if value := token.String(tag[0]); w.treebank && value != tag[1] {
			add(exactKey(tag[0]), cmp.Or(value, "_"))
		}
	}
	for _, tag := range udMiscTags {
		if value := token.String(tag[1]); value != "" {
			add(tag[0], value)
		}
	}
	if before := w.GapBefore(0); t == 0 && before != "" {
		add("SpacesBefore", before)
	}
	switch after, last := w.GapBefore(t+1), t+1 == len(w.Ranges); {
	case after == "" && !last:
		add("SpaceAfter", "No")
	case after != "" && (after != " " || last):
		add("SpacesAfter", after)
	}
	return misc
}

// structureMisc returns the MISC entries for the phrases and predicates.
func (w *conlluWriter) structureMisc(t int, s juman.Sentence, units []juman.Bunsetsu) (misc []string) {
	switch i := juman.UnitOf(units, t); {
	case i == len(units):
	case units[i].First != t:
		misc = append(misc, "BunsetuBILabel=I")
	default:
		misc = append(misc, "BunsetuBILabel=B")
		if units[i].Head >= 0 {
			misc = append(misc, "BunsetuHead="+strconv.Itoa(units[units[i].Head].First-s.First+1))
		}
		if units[i].Relation != "" {
			misc = append(misc, "BunsetuRelation="+escapeMisc(units[i].Relation))
		}
	}
	predicate, ok := w.Predicates[t]
	if !ok {
		return misc
	}
	var arguments []string
	for _, link := range predicate.Links() {
		if target, ok := w.TokenAt(link.Range); ok && knpCases[link.Role] != "" {
			i := w.SentenceOf(target)
			reference := strconv.Itoa(target - w.Sentences[i].First + 1)
			if w.Sentences[i] != s {
				reference = strconv.Itoa(i+1) + "." + reference
			}
			arguments = append(arguments, link.Role+":"+reference)
		}
	}
	if arguments != nil {
		misc = append(misc, "Arguments="+strings.Join(arguments, ","))
	}
	return append(misc, predicateMisc(predicate)...)
}

// udColumn returns the nearest thing to text that FORM or LEMMA can hold, and udTag that any other column can.
func udColumn(text string) string {
	if isPlain(text) {
		return cmp.Or(text, "_")
	}
	return cmp.Or(strings.Join(strings.FieldsFunc(norm.NFC.String(text), corpus.Awkward), " "), "_")
}

func udTag(text string) string { return strings.ReplaceAll(udColumn(text), " ", "_") }

// isPlain is a quick test that passes most words: they have only characters that need no escape and no normalising.
func isPlain(text string) bool {
	for _, r := range text {
		japanese := '一' <= r && r <= '鿿' || 'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ー' || '、' <= r && r <= '】'
		if !japanese && (r <= ' ' || r > '{' || r == '\\') {
			return false
		}
	}
	return true
}

func escapeMisc(value string) string {
	if isPlain(value) {
		return value
	}
	var escaped strings.Builder
	normal := norm.NFC.IsNormalString(value) // as the whole file must be
	for _, r := range value {
		switch i := strings.IndexRune(" \t\r\n|\\", r); {
		case i >= 0:
			escaped.WriteString(`\` + `strnp\`[i:i+1])
		case !normal && r > 0xFFFF:
			fmt.Fprintf(&escaped, `\U%08X`, r)
		case !normal || corpus.Awkward(r):
			fmt.Fprintf(&escaped, `\u%04X`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

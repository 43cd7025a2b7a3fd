package drug

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The kinds of candidate that are no name of the formulary.
const (
	misspelt formulary.Kind = "misspelt"
	unknown  formulary.Kind = "unknown"
)

// A candidate is words that may name a drug.
type candidate struct {
	sdk.Range
	formulary.Entry
	// tail is where the dosage form, the dose and the maker's name end.
	tail int
	dose string
}

const (
	solidForms = `配合|錠|カプセル|顆粒|細粒|ドライシロップ|シロップ|内用液|散|エキス|点眼液|軟膏|クリーム|ローション|テープ|パップ|パッチ|ゼリー|ゲル|ソフト|スチック|点眼|スプレー|坐剤|坐薬|座薬|サポ`
	amount     = `(?:\d+(?:[.,/]\d+)?万? ?(?:mg|g|μg|mcg|ug|単位|iu|ml|cc|meq|%|錠|tab|cap|カプセル|包|滴|枚|吸入|[tapvul]\b)(?:/(?:kg|m2|m²|日|day|hr|h|回|分))*|半錠)`
	saltWords  = `塩酸塩|ナトリウム|カリウム|カルシウム|na|k`
)

var (
	withDose = regexp.MustCompile(`^(?:` + saltWords + `)?(?: ?[a-z]{0,3}(?:` + formulary.Forms + `|用|剤|射))*(?:\([\d.]+\))?[ (:をは]{0,3}(` + amount + `)\)?(?:「[^」]{1,10}」)?`)
	withForm = regexp.MustCompile(`^(?:` + saltWords + `)?(?:[a-z]{0,3}(?:` + solidForms + `))+(?:「[^」]{1,10}」)?`)
	goesOn   = regexp.MustCompile(`^(?:ー|` + saltWords + `|` + formulary.Forms + `)`)
	// medication is what follows an unknown word that is worth asking the model about.
	medication  = regexp.MustCompile(`^[ をがはもの]?(?:内服|服用|投与|処方|静注|筋注|皮下注|点滴|塗布|点眼|中止|休薬|増量|減量|飲[んみむ]|(?:という|っていう|って)お?薬)`)
	listHeading = regexp.MustCompile(`(?:薬|薬剤名|併用|処方)[ :(\n]{1,2}$`)
	listed      = regexp.MustCompile(`^[ 、,・/+]{1,3}$`)
)

// A name of this many characters is itself even inside a longer run of katakana.
const distinctive = 5

// findCandidates returns the names that a note has, and the other words in katakana that stand where a drug's name would.
func findCandidates(n *note.Note, f *formulary.Formulary) []candidate {
	var found []candidate
	for at, lastTail := 0, 0; at < len(n.Text); {
		startsWord := at == lastTail || n.TypeBefore(at) != n.TypeAt(at)
		c, ok := nameAt(n, f, at, startsWord)
		if !ok && startsWord && n.TypeAt(at) == text.Katakana {
			c, ok = wordAt(n, f, at, len(found) > 0 && listed.MatchString(n.Text[lastTail:at]))
		}
		if ok {
			found, at, lastTail = append(found, c), c.tail, c.tail
			continue
		}
		_, size := utf8.DecodeRuneInString(n.Text[at:])
		at += size
	}
	return found
}

// nameAt returns the longest name of the formulary that starts at an offset and is no mere part of a word.
func nameAt(n *note.Note, f *formulary.Formulary, at int, startsWord bool) (c candidate, ok bool) {
	for length, entry := range f.Prefixes(n.Text[at:]) {
		end := at + length
		long := utf8.RuneCountInString(n.Text[at:end]) >= distinctive
		first, last := n.TypeAt(at), n.TypeBefore(end)
		switch {
		case !startsWord && (first == text.Letter || first == text.Digit || first == text.Katakana && !long):
		case last == text.Letter && n.TypeAt(end) == text.Letter:
		case last == text.Katakana && n.TypeAt(end) == text.Katakana && (!long || n.TypeAt(end+len(n.After(end, 1))) != text.Katakana) && !goesOn.MatchString(n.After(end, 10)):
		case length <= 3 && first == text.Letter && n.Cased[at:end] != entry.Name:
		default:
			c, ok = candidate{Range: sdk.Range{Start: at, End: end}, Entry: *entry}, true
		}
	}
	if ok {
		c.readTail(n)
	}
	return c, ok
}

// wordAt returns the run of katakana at an offset, if it stands where a drug's name would.
func wordAt(n *note.Note, f *formulary.Formulary, at int, inList bool) (c candidate, ok bool) {
	const shortest, longest = 4, 20
	c.Start, c.End = at, at
	for count := 0; n.TypeAt(c.End) == text.Katakana; count++ {
		if _, isName := nameAt(n, f, c.End, false); isName || count == longest {
			return c, false
		}
		if count >= shortest && withForm.MatchString(n.After(c.End, 8)) {
			break
		}
		_, size := utf8.DecodeRuneInString(n.Text[c.End:])
		c.End += size
	}
	word := n.Text[at:c.End]
	if utf8.RuneCountInString(word) < shortest {
		return c, false
	}
	c.readTail(n)
	if !c.standsAsDrug(n, inList) {
		return c, false
	}
	if c.Name, c.Kind = word, unknown; f.Misspelt(word) != nil {
		c.Entry = *f.Misspelt(word)
		c.Kind = misspelt
	}
	return c, true
}

// standsAsDrug reports whether a candidate has a dosage form or a dose, stands in a list of drugs, or is said to be taken.
func (c *candidate) standsAsDrug(n *note.Note, inList bool) bool {
	return c.tail > c.End || inList || medication.MatchString(n.After(c.End, 8)) || listHeading.MatchString(n.Before(c.Start, 6))
}

func (c *candidate) readTail(n *note.Note) {
	ahead := n.After(c.End, 40)
	if m := withDose.FindStringSubmatchIndex(ahead); m != nil {
		c.tail, c.dose = c.End+m[1], n.Cased[c.End+m[2]:c.End+m[3]]
		return
	}
	c.tail = c.End + len(withForm.FindString(ahead))
}

// identity is the same for every mention of one drug.
func (c *candidate) identity() learn.Key {
	if c.Generic == nil {
		return learn.String(c.Name)
	}
	return learn.String(strings.Join(c.Generic, "/"))
}

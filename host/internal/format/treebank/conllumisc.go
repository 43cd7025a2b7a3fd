package treebank

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// This file reads and writes entities and the attributes of predicates, which CoNLL-U holds in MISC.

// addEntities reads the marks NE=B-LABEL and NE=I-LABEL, as GSD and GiNZA write them, or their BIOES or BILOU forms.
func (p *conlluParser) addEntities() {
	open := "" // the label of the entity that the next word may continue
	for t, w := range p.words {
		mark, ok := w.misc("NE")
		if !ok {
			mark, _ = w.misc("NER")
		}
		position, label, _ := strings.Cut(mark, "-")
		r := p.tokens.Ranges()[t]
		switch {
		case mark == "" || mark == "O":
		case label == "" || len(position) != 1 || !strings.Contains("BIELSU", position):
			label = ""
			p.source.In.Note("entity marks left out because they are not of the form B-LABEL or I-LABEL", 1, p.source.Place(w.line))
		case label == open && strings.Contains("IEL", position):
			p.entities.Ranges()[p.entities.Len()-1].End = r.End
		default:
			entity := p.entities.Add(r.Start, r.End).SetString("label", unset(label))
			if state, ok := w.misc("NEState"); ok {
				entity.SetString("state", state)
			}
		}
		if label != "" {
			entity := &p.entities.Ranges()[p.entities.Len()-1]
			entity.Start, entity.End = entity.Start+w.number("NEStart"), entity.End+w.number("NEEnd")
		}
		if open = label; !strings.Contains("BI", position) {
			open = ""
		}
	}
}

func (w udWord) number(key string) int {
	value, _ := w.misc(key)
	n, _ := strconv.Atoi(value)
	return n
}

// markEntities marks the words that each entity overlaps. NEStart and NEEnd give the bytes from a word's edge to the entity's.
func (w *conlluWriter) markEntities(d *sdk.Document) {
	w.entities = map[int][]string{}
	dropped := 0
	for entity := range d.Layer("entities").All() {
		first, ok := w.TokenAt(entity.Range)
		end := first
		for ; ok && end < len(w.Ranges) && w.Ranges[end].Start < entity.End; end++ {
			ok = w.entities[end] == nil
		}
		if !ok {
			dropped++
			continue
		}
		label := escapeMisc(cmp.Or(entity.String("label"), "_"))
		for t := first; t < end; t++ {
			w.entities[t] = []string{"NE=I-" + label}
		}
		w.entities[first][0] = "NE=B-" + label
		if state := entity.String("state"); state != "" {
			w.entities[first] = append(w.entities[first], "NEState="+escapeMisc(state))
		}
		if by := entity.Start - w.Ranges[first].Start; by != 0 {
			w.entities[first] = append(w.entities[first], "NEStart="+strconv.Itoa(by))
		}
		if by := entity.End - w.Ranges[end-1].End; by != 0 {
			w.entities[end-1] = append(w.entities[end-1], "NEEnd="+strconv.Itoa(by))
		}
	}
	if dropped > 0 {
		w.WarnAbout(d, fmt.Sprintf("entities left unmarked because they have no word, or share one with another: %d", dropped))
	}
}

// predicateStrings are a predicate's string attributes, by their key in MISC.
var predicateStrings = [][2]string{{"PredicateLemma", "lemma"}, {"PredicateModality", "modality"}, {"PredicateVoice", "voice"}}

func predicateMisc(predicate sdk.Span) []string {
	misc := []string{"Predicate=Yes"}
	for _, a := range predicateStrings {
		if value := predicate.String(a[1]); value != "" {
			misc = append(misc, a[0]+"="+escapeMisc(value))
		}
	}
	if negated, ok := predicate.Bool("negated"); ok {
		misc = append(misc, "PredicateNegated="+map[bool]string{true: "Yes", false: "No"}[negated])
	}
	if implied := impliedSubjects(predicate); len(implied) > 0 {
		misc = append(misc, "ImpliedGa="+escapeMisc(strings.Join(implied, ",")))
	}
	return misc
}

func setPredicateAttributes(predicate sdk.Span, w udWord) {
	for _, a := range predicateStrings {
		if value, ok := w.misc(a[0]); ok {
			predicate.SetString(a[1], value)
		}
	}
	if negated, ok := w.misc("PredicateNegated"); ok {
		predicate.SetBool("negated", negated == "Yes")
	}
	if implied, ok := w.misc("ImpliedGa"); ok {
		predicate.SetList("implied_ga", strings.Split(implied, ","))
	}
}

package treebank

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// This file reads and writes KNP's features: a predicate's grammar, entities, and a word's normal spelling.

// feature returns the value of the first <name:value>.
func feature(features, name string) (value string, ok bool) {
	_, rest, ok := strings.Cut(features, "<"+name+":")
	return strings.ReplaceAll(featureValue.FindString(rest), `\>`, ">"), ok
}

var featureValue = regexp.MustCompile(`^(?:\\>|[^>])*`)

// grammarTags gives KNP's feature for the values of a predicate's attributes. The usual
// value of each comes first, and has none. Of several for one value, the first is written.
var grammarTags = []struct{ attribute, value, feature string }{
	{"voice", "active", ""},
	{"voice", "passive", "<態:受動>"},
	{"voice", "passive", "<態:受動|可能>"},
	{"voice", "causative", "<態:使役>"},
	{"voice", "causative-passive", "<態:使役&受動>"},
	{"modality", "fact", ""},
	{"modality", "hearsay", "<モダリティ-認識-証拠性>"},
	{"modality", "possible", "<モダリティ-認識-蓋然性>"},
	{"modality", "possible", "<モダリティ-認識-推量>"},
	{"modality", "wish", "<モダリティ-意志>"},
	{"modality", "obligation", "<モダリティ-評価:強>"},
	{"modality", "obligation", "<モダリティ-評価:弱>"},
	{"modality", "question", "<モダリティ-疑問>"},
	{"modality", "request", "<モダリティ-依頼Ａ>"},
	{"modality", "request", "<モダリティ-依頼Ｂ>"},
	{"modality", "request", "<モダリティ-命令>"},
	{"modality", "request", "<モダリティ-禁止>"},
	{"modality", "request", "<モダリティ-勧誘>"},
	{"modality", "condition", "<節-機能-条件>"},
}

const negation = "<否定表現>"

// setGrammar reads a predicate's negation, voice and modality. Only <用言:…> shows that they were analysed at all.
func setGrammar(predicate sdk.Span, features string) {
	if lemma, ok := exactFeature(features, "lemma"); ok {
		predicate.SetString("lemma", lemma)
	}
	if !strings.Contains(features, "<用言:") {
		return
	}
	predicate.SetBool("negated", strings.Contains(features, negation))
	for _, tag := range grammarTags {
		if strings.Contains(features, tag.feature) {
			predicate.SetString(tag.attribute, tag.value)
		}
	}
}

// grammarFeatures is the inverse of setGrammar. pos holds the parts of speech of the base phrase.
func grammarFeatures(predicate sdk.Span, pos []string) (features string) {
	negated, analysed := predicate.Bool("negated")
	if negated {
		features = negation
	}
	written := ""
	for _, tag := range grammarTags {
		if predicate.String(tag.attribute) == tag.value && written != tag.value {
			features, written, analysed = features+tag.feature, tag.value, true
		}
	}
	switch {
	case !analysed:
	case slices.Contains(pos, "動詞"):
		features = "<用言:動>" + features
	case slices.Contains(pos, "形容詞"):
		features = "<用言:形>" + features
	default:
		features = "<用言:判>" + features
	}
	if lemma := predicate.String("lemma"); lemma != "" {
		features += exactMark("lemma", lemma)
	}
	return features
}

// entityTag is KNP's tag, or kaiseki's for an entity that KNP's cannot place: its bytes from the base phrase's start, and its label.
var entityTag = regexp.MustCompile(`<NE:([^:<>]+):((?:\\>|[^>])+)>|` + exactPrefix + `entity:(-?\d+,-?\d+),([^>]*)>`)

// placeEntity returns where an entity's words lie, which end in the base phrase of these tokens and after
// the offset. Tags may spell the words in another width, and may end inside a token, though a token's end goes first.
func placeEntity(text, words string, tokens []sdk.Range, after int) (found sdk.Range, ok bool) {
	length, folded := utf8.RuneCountInString(words), width.Fold.String(words)
	for _, token := range tokens {
		for at, r := range text[token.Start:token.End] {
			end := token.Start + at + utf8.RuneLen(r)
			start := end
			for i := 0; i < length && start > 0; i++ {
				_, size := utf8.DecodeLastRuneInString(text[:start])
				start -= size
			}
			if end <= after || ok && end != token.End || width.Fold.String(text[start:end]) != folded {
				continue
			}
			if found, ok = (sdk.Range{Start: start, End: end}), true; end == token.End {
				return found, true
			}
		}
	}
	return found, ok
}

func (p *knpParser) addEntities() {
	entities, text := p.NewLayer(corpus.EntitySpec), p.Text.String()
	for _, phrase := range p.basePhrases {
		tokens, after := p.tokens.Ranges()[phrase.first:phrase.end], 0
		for _, match := range entityTag.FindAllStringSubmatch(phrase.features, -1) {
			var r sdk.Range
			ok := true
			if match[3] == "" {
				r, ok = placeEntity(text, strings.ReplaceAll(match[2], `\>`, ">"), tokens, after)
				after = max(after, r.End)
			} else if _, err := fmt.Sscanf(match[3], "%d,%d", &r.Start, &r.End); err == nil {
				r = sdk.Range{Start: tokens[0].Start + r.Start, End: tokens[0].Start + r.End}
			}
			if ok {
				entities.Add(r.Start, r.End).SetString("label", corpus.UnescapePercent(cmp.Or(match[1], match[4])))
			} else {
				p.source.In.Note("entities left out because their words do not end in their base phrase", 1, p.source.Place(phrase.line))
			}
		}
	}
}

// tagEntities makes the tag of each entity, for the base phrase in which it ends.
func (w *knpWriter) tagEntities(d *sdk.Document) {
	w.entities = map[int]string{}
	after := map[int]int{}
	for entity := range d.Layer("entities").All() {
		last, _ := w.TokenAt(sdk.Range{Start: entity.End - 1, End: entity.End})
		last = min(last, len(w.Ranges)-1)
		base := w.base[w.SentenceOf(last)]
		u := base[juman.UnitOf(base, last)]
		label, words := corpus.EscapePercent(entity.String("label"), `:<>"\`), entity.Text()
		plain := label != "" && words != "" && !strings.ContainsFunc(words, func(r rune) bool {
			return corpus.Awkward(r) && r != ' ' && r != '\u3000' || r == '\\' || r == '<'
		})
		if r, ok := placeEntity(w.Text, words, w.Ranges[u.First:u.End], after[u.First]); ok && plain && r == entity.Range {
			w.entities[u.First] += "<NE:" + label + ":" + strings.ReplaceAll(words, ">", `\>`) + ">"
			after[u.First] = r.End
		} else {
			start := w.Ranges[u.First].Start
			w.entities[u.First] += fmt.Sprintf("%sentity:%d,%d,%s>", exactPrefix, entity.Start-start, entity.End-start, label)
		}
	}
}

// normalOf returns the normal spelling in what follows a word's tags in KNP's format, or "".
func normalOf(extras string) string {
	if exact, ok := exactFeature(extras, "normal"); ok {
		return exact
	}
	for _, before := range [...]string{`"`, " ", "<"} {
		if _, note, ok := strings.Cut(extras, before+"代表表記:"); ok {
			note = note[:strings.IndexAny(note+" ", ` ">`)]
			written, _, _ := strings.Cut(note, "/")
			return written
		}
	}
	return ""
}

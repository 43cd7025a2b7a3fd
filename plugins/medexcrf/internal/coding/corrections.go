package coding

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/finding"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Corrections holds the concepts and codes that a model's corpus gave to names in place of the table's.
type Corrections map[field]string

// A field is the concepts or the code of a name in normal form.
type field struct{ name, attribute string }

const correctionsArray = "coding.corrections"

// LoadCorrections returns those that Save stored, which are none in most models.
func LoadCorrections(f *modelfile.File) (Corrections, error) {
	corrections := Corrections{}
	if !f.Has(correctionsArray) {
		return corrections, nil
	}
	stored, err := f.Strings(correctionsArray)
	if err != nil {
		return nil, err
	}
	if stored.Len()%3 != 0 {
		return nil, errors.New("the model's corrected concepts are damaged; train it again")
	}
	for row := range slices.Chunk(stored.All(), 3) {
		corrections[field{row[0], row[1]}] = row[2]
	}
	return corrections, nil
}

// Save stores the corrections in a model file.
func (c Corrections) Save(f *modelfile.File) {
	var rows []string
	for _, at := range slices.SortedFunc(maps.Keys(c), func(a, b field) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.attribute, b.attribute))
	}) {
		rows = append(rows, at.name, at.attribute, c[at])
	}
	if rows != nil {
		f.PutStrings(correctionsArray, rows)
	}
}

func (c Corrections) apply(name string, to *coded) {
	if len(c) == 0 {
		return
	}
	name = text.Normalize(name)
	if concepts, ok := c[field{name, "concepts"}]; ok {
		to.concepts = strings.Split(concepts, conceptSeparator)
	}
	if code, ok := c[field{name, "icd10"}]; ok {
		if to.Result = (icd.Result{}); code != "" {
			to.Result = icd.Result{Code: code, Name: to.concepts[0], Match: matchCorrected}
		}
	}
}

// Learn adds to the coder's corrections each change that a corpus makes to most mentions of a name.
// A code that a dictionary gave is the dictionary's to correct, and is left out.
func (c *Coder) Learn(corpus []*sdk.Document) {
	// The zero vote is for what the coder already gives.
	type vote struct {
		changes bool
		value   string
	}
	votes := map[field][]vote{}
	cast := func(name, attribute, gold, own string) {
		at := field{text.Normalize(name), attribute}
		if gold == own {
			votes[at] = append(votes[at], vote{})
			return
		}
		votes[at] = append(votes[at], vote{true, gold})
	}
	s := new(scratch)
	see := func(name, before, concepts, code, match string) {
		own := c.name(s, name, before)
		if concepts != "" {
			cast(name, "concepts", concepts, strings.Join(own.concepts, conceptSeparator))
		}
		if match == matchBuiltin || match == matchCorrected || match == "" && code != "" {
			cast(name, "icd10", code, own.Code)
		}
	}
	for _, doc := range corpus {
		for span := range doc.Layer(finding.Layer).All() {
			names := span.List("names")
			if len(names) == 0 {
				see(span.Text(), doc.Text[:span.Start], strings.Join(span.List("concepts"), conceptSeparator), span.String("icd10"), span.String("match"))
			}
			for i, name := range names {
				see(name, "", item(span, "name_concepts", i), item(span, "icd10s", i), item(span, "matches", i))
			}
		}
	}
	for at, cast := range votes {
		counts := map[vote]int{}
		for _, v := range cast {
			if counts[v]++; v.changes && 2*counts[v] > len(cast) {
				c.Corrections[at] = v.value
			}
		}
	}
}

func item(span sdk.Span, attribute string, i int) string {
	if list := span.List(attribute); i < len(list) {
		return list[i]
	}
	return ""
}

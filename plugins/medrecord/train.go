package medrecord

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/drug"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// Train learns which words are drugs, their status and their links. Measurements are found by rules, and are not learnt.
func (*Plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	if cmp.Or(job.Variant, variant) != variant {
		return nil, fmt.Errorf("%s has no variant %q; it has %s", pluginName, job.Variant, variant)
	}
	run, err := train.NewRun(job)
	if err != nil {
		return nil, err
	}
	m, err := startingModel(job)
	if err != nil {
		return nil, err
	}
	names, err := formulary.New(m.entries, nil)
	if err != nil {
		return nil, err
	}
	corpus, stray := drug.NewCorpus(names), 0
	for _, d := range job.Train {
		stray += addNote(corpus, d)
	}
	for d := range amongOthers(job) {
		addNote(corpus, d)
	}
	if m.drugs, err = drug.Train(ctx, run, corpus, m.drugs, epochsOption.Get(job.Options)); err != nil {
		return nil, err
	}
	job.Unusable("names of drugs that the model cannot find, as they have no `generic` and no list has them", corpus.Missed)
	job.Unusable("links that point to no finding, or to one too far away", stray+corpus.Distant)

	file := modelfile.New(pluginName, variant, modelVersion, job.Source)
	formulary.Save(file, m.entries)
	m.drugs.Save(file)
	if len(job.Dev) > 0 {
		a, err := newAnnotator(m, nil, nil)
		if err != nil {
			return nil, err
		}
		scores, err := score.Annotator(ctx, a, job.Dev)
		if err != nil {
			return nil, err
		}
		file.Record.Scores = scores.Scores()
	}
	return file, nil
}

// startingModel returns the model to start from, with the names that the new one will know.
// Those are the earlier model's, or else the built-in one's unless a list is given; then the list's; then the corpus's.
func startingModel(job sdk.Job) (*model, error) {
	products, err := readProducts(job.Options, job.Logger)
	if err != nil {
		return nil, err
	}
	m := new(model)
	if job.Init != "" || products == nil {
		if m, err = openModel(job.Init); err != nil {
			return nil, err
		}
	}
	if job.Init == "" {
		m.drugs = nil
	}
	m.entries = append(m.entries, formulary.Entries(products)...)
	known, err := formulary.New(m.entries, nil)
	if err != nil {
		return nil, err
	}
	m.entries = append(m.entries, formulary.Entries(newProducts(job.Train, known))...)
	return m, nil
}

// newProducts returns the drugs of a corpus that have ingredients and whose names start with none that is known.
func newProducts(docs []*sdk.Document, known *formulary.Formulary) (products []formulary.Product) {
	for _, d := range docs {
		for span := range d.Layer("drugs").All() {
			p := formulary.Product{Name: text.Normalize(span.Text()), Ingredients: strings.Join(span.List("generic"), "・"), Class: span.String("class")}
			isKnown := false
			for range known.Prefixes(note.Lower(p.Name)) {
				isKnown = true
			}
			if !isKnown && p.Ingredients != "" {
				products = append(products, p)
			}
		}
	}
	return products
}

// addNote adds a labelled document to the corpus, and returns how many of its links point to no finding.
func addNote(corpus *drug.Corpus, d *sdk.Document) (stray int) {
	n := new(note.Note)
	n.Set(d.Text)
	findings, originals := locateFindings(d, n)
	var drugs []drug.Drug
	for _, span := range inOrder(d.Layer("drugs"), n) {
		labelled := drug.Drug{Range: n.Locate(span.Range), Status: span.String("status")}
		for _, link := range span.Links() {
			if at := slices.IndexFunc(originals, func(r sdk.Range) bool { return r.Start < link.End && link.Start < r.End }); at >= 0 {
				labelled.Links = append(labelled.Links, drug.Link{Role: link.Role, Finding: at})
			} else {
				stray++
			}
		}
		drugs = append(drugs, labelled)
	}
	corpus.Add(n, drugs, findings)
	return stray
}

// amongOthers yields each one-line document that has a drug again, with others that have none before and after it.
// Most findings of a real note have nothing to do with its drugs, and a corpus of single sentences would not show that.
func amongOthers(job sdk.Job) iter.Seq[*sdk.Document] {
	hasDrug := func(d *sdk.Document) bool { return d.Layer("drugs").Len() > 0 }
	others := slices.DeleteFunc(slices.Clone(job.Train), hasDrug)
	rng := rand.New(rand.NewPCG(uint64(sdk.Seed.Get(job.Options)), 0))
	other := func() *sdk.Document { return others[rng.IntN(len(others))] }
	return func(yield func(*sdk.Document) bool) {
		for _, d := range job.Train {
			if !hasDrug(d) || len(others) == 0 || strings.Contains(d.Text, "\n") {
				continue
			}
			parts := []*sdk.Document{other(), d, other(), other()}
			if !yield(join(parts[rng.IntN(2):])) {
				return
			}
		}
	}
}

// join returns one document with the texts of several on lines of their own, and their findings and drugs.
func join(parts []*sdk.Document) *sdk.Document {
	var joined sdk.Document
	starts := make([]int, len(parts))
	for i, d := range parts {
		starts[i], joined.Text = len(joined.Text), joined.Text+d.Text+"\n"
	}
	for _, name := range []string{"findings", "drugs"} {
		layer := joined.NewLayer(sdk.LayerSpec{Name: name})
		for i, d := range parts {
			for span := range d.Layer(name).All() {
				moved := layer.Add(starts[i]+span.Start, starts[i]+span.End)
				for _, attribute := range []string{"certainty", "subject", "time", "status"} {
					moved.SetString(attribute, span.String(attribute))
				}
				moved.SetList("concepts", span.List("concepts"))
				for _, link := range span.Links() {
					moved.AddLink(sdk.Link{Role: link.Role, Range: sdk.Range{Start: starts[i] + link.Start, End: starts[i] + link.End}})
				}
			}
		}
	}
	return &joined
}

package drug

import (
	"context"
	"errors"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A Corpus gathers the examples of labelled notes.
type Corpus struct {
	// Missed counts the drugs whose words are no candidate, so that the model could not find them.
	Missed int
	// Distant counts the links whose ends are too far apart for the model to find.
	Distant int

	formulary       *formulary.Formulary
	names, statuses []learn.Example
	passages        []linkedPassage
}

// NewCorpus returns an empty corpus, whose candidates come from a formulary.
func NewCorpus(f *formulary.Formulary) *Corpus { return &Corpus{formulary: f} }

// Add takes a note, which must not change afterwards, with all its drugs and findings in order.
func (c *Corpus) Add(n *note.Note, drugs []Drug, findings []Finding) {
	candidates := findCandidates(n, c.formulary)
	c.addNames(n, candidates, drugs, 1)
	// The formulary has nearly every drug of a corpus, so the model sees each again as if it had none.
	c.addNames(n, asUnknown(n, candidates), drugs, 0.1)

	gold := make([]candidate, len(drugs))
	for i, d := range drugs {
		if at := slices.IndexFunc(candidates, func(c candidate) bool { return overlap(c.Range, d.Range) }); at >= 0 {
			gold[i] = candidates[at]
			continue
		}
		c.Missed++
		gold[i] = candidate{Range: d.Range, Entry: formulary.Entry{Name: n.Text[d.Start:d.End], Kind: formulary.Group}}
		gold[i].readTail(n)
	}
	p := newPassage(n, gold, findings)
	var drugPlaces, findingPlaces []int
	for i, m := range p.mentions {
		if m.drug != nil {
			drugPlaces = append(drugPlaces, i)
		} else {
			findingPlaces = append(findingPlaces, i)
		}
	}
	example := linkedPassage{p, map[pair]bool{}}
	for i, from := range drugPlaces {
		if drugs[i].Status != "" {
			c.statuses = append(c.statuses, learn.Example{Features: p.statusFeatures(from), Label: drugs[i].Status})
		}
		for _, link := range drugs[i].Links {
			// A link is the drug's, whichever of its mentions has it, and the model gives it to the nearest.
			to := findingPlaces[link.Finding]
			if nearest := p.nearest(from, to); slices.Contains(p.candidates(to), nearest) {
				example.links[pair{link.Role, nearest, to}] = true
			} else {
				c.Distant++
			}
		}
	}
	if len(drugs) > 0 {
		c.passages = append(c.passages, example)
	}
}

func overlap(a, b sdk.Range) bool { return a.Start < b.End && b.Start < a.End }

// addNames adds an example for each candidate. With a weight under 1, it takes only those that are unknown.
func (c *Corpus) addNames(n *note.Note, candidates []candidate, drugs []Drug, weight float32) {
	p := newPassage(n, candidates, nil)
	for i, candidate := range candidates {
		e := learn.Example{Features: p.nameFeatures(i), Weight: weight}
		if slices.ContainsFunc(drugs, func(d Drug) bool { return overlap(d.Range, candidate.Range) }) {
			e.Label = isDrug
		}
		if weight == 1 || candidate.Kind == unknown {
			c.names = append(c.names, e)
		}
	}
}

// asUnknown returns the candidates with each medicine that would be one without the formulary made unknown.
func asUnknown(n *note.Note, candidates []candidate) []candidate {
	changed := slices.Clone(candidates)
	for i, c := range changed {
		inList := i > 0 && listed.MatchString(n.Text[changed[i-1].tail:c.Start])
		if c.Kind == formulary.Medicine && c.standsAsDrug(n, inList) {
			changed[i].Kind = unknown
		}
	}
	return changed
}

// Train learns a model, from nothing or from an earlier one.
func Train(ctx context.Context, run *train.Run, c *Corpus, earlier *Model, epochs int) (m *Model, err error) {
	if m = new(Model); earlier != nil {
		*m = *earlier
	} else if len(c.statuses) == 0 {
		return nil, errors.New("no drug of the corpus has a status, so there is nothing to learn from")
	}
	m.names, err = learn.TrainClassifier(ctx, run, c.names, learn.Options[learn.Classifier]{
		Name: "names", Epochs: epochs, Dropout: 0.3, Average: true, Labels: []string{isDrug, ""}, Init: m.names,
	})
	if err != nil {
		return nil, err
	}
	m.status, err = learn.TrainClassifier(ctx, run, c.statuses, learn.Options[learn.Classifier]{
		Name: "status", Epochs: epochs, Dropout: 0.3, Average: true, Labels: commonest(c.statuses), Init: m.status,
	})
	if err != nil {
		return nil, err
	}
	m.linkers, err = trainLinkers(ctx, run, c.passages, m.linkers, epochs)
	return m, err
}

// commonest returns the label that most examples have, if there are any.
func commonest(examples []learn.Example) (label []string) {
	counts := map[string]int{}
	for _, e := range examples {
		if counts[e.Label]++; label == nil || counts[e.Label] > counts[label[0]] {
			label = []string{e.Label}
		}
	}
	return label
}

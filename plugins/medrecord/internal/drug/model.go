// Package drug finds the drugs in a note, says whether each is given, and links it to the findings that it caused or is given for.
//
// The candidates are the names of a formulary, and other words in katakana that stand where a name would.
// One classifier says which of them are drugs, a second gives their status, and a linker their links.
package drug

import (
	"cmp"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/formulary"
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Drug is the name of a medicine, at its place in a note.
type Drug struct {
	sdk.Range
	// Generic is nil for a class of drugs, and for a name that the formulary lacks.
	Generic             []string
	Class, Dose, Status string
	Links               []Link
}

// A Link goes from a drug to a finding, which it gives by its index.
type Link struct {
	Role        string
	Finding     int
	Probability float64
}

// A Model is safe for concurrent use.
type Model struct {
	names, status *learn.Classifier
	// linker is nil in a model whose corpus had no links.
	linker *learn.Linker
	// linked lists the kinds of link that the corpus had. A finding that is only spoken of, for one, is never a reaction.
	linked []string
}

// leastLink is the probability from which a link is made. Real notes say less plainly than the corpus what a drug caused, so it is low.
const leastLink = 0.2

// A corpus is written to show the rare cases, which real notes have far fewer of. So the name of a medicine that starts no
// compound is a drug unless the model is sure that it is none, and a drug has the commonest status unless another is likely.
const sure, likely = 0.9, 0.7

// isDrug is the label that the classifier of names gives a drug. Any other candidate has the empty label.
const isDrug = "drug"

// Statuses returns the statuses that the model gives, the commonest first.
func (m *Model) Statuses() []string { return m.status.Labels() }

// Roles returns the roles of the model's links.
func (m *Model) Roles() []string {
	if m.linker == nil {
		return nil
	}
	return m.linker.Roles()
}

// Find returns a note's drugs in order. The findings are in order too.
func (m *Model) Find(n *note.Note, f *formulary.Formulary, findings []Finding) []Drug {
	candidates := findCandidates(n, f)
	if len(candidates) == 0 {
		return nil
	}
	var kept []candidate
	for i, p := 0, newPassage(n, candidates, nil); i < len(candidates); i++ {
		c := candidates[i]
		isMedicine := c.Kind == formulary.Medicine && n.TypeAt(c.End) != text.Kanji
		if label, probability := m.names.Classify(p.nameFeatures(i)); label == isDrug || isMedicine && probability < sure {
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	p := newPassage(n, kept, findings)
	// places numbers the drugs and the findings, each by themselves.
	drugs, places := make([]Drug, 0, len(kept)), make([]int, len(p.mentions))
	for i, mention := range p.mentions {
		if places[i] = i - len(drugs); mention.drug != nil {
			c := mention.drug
			status, probability := m.status.Classify(p.statusFeatures(i))
			if probability < likely {
				status = m.Statuses()[0]
			}
			places[i], drugs = len(drugs), append(drugs, Drug{Range: c.Range, Generic: c.Generic, Class: c.Class, Dose: c.dose, Status: status})
		}
	}
	if m.linker != nil {
		for _, link := range m.links(p) {
			d := &drugs[places[link.From]]
			d.Links = append(d.Links, Link{link.Role, places[link.To], link.Probability})
		}
	}
	return slices.Clip(drugs)
}

// links returns, for each finding and role, the link of the likeliest drug and of the others in its list. A further drug must be likelier than not.
func (m *Model) links(p *passage) []learn.Link {
	type slot struct {
		finding int
		role    string
	}
	links, best := m.linker.AppendLinks(nil, p.forLinker(), leastLink), map[slot]learn.Link{}
	links = slices.DeleteFunc(links, func(link learn.Link) bool {
		return !slices.Contains(m.linked, linkKind(link.Role, p.mentions[link.To].finding))
	})
	for _, link := range links {
		if s := (slot{link.To, link.Role}); link.Probability > best[s].Probability {
			best[s] = link
		}
	}
	return slices.DeleteFunc(links, func(link learn.Link) bool {
		return link.Probability < 0.5 && p.mentions[link.From].first != p.mentions[best[slot{link.To, link.Role}].From].first
	})
}

// linkKind returns a role with the certainty of the finding that it goes to.
func linkKind(role string, to *Finding) string { return role + " " + to.Context[0] }

func (p *passage) forLinker() learn.Passage {
	linked := p.Passage
	linked.Extra = p.linkFeatures
	return linked
}

// Save stores the model in a file.
func (m *Model) Save(f *modelfile.File) {
	m.names.Save(f, "names")
	m.status.Save(f, "status")
	if m.linker != nil {
		m.linker.Save(f, "links")
		f.PutStrings("links.kinds", m.linked)
	}
}

// Load returns what Save stored.
func Load(f *modelfile.File) (*Model, error) {
	var m Model
	var namesErr, statusErr, linksErr error
	m.names, namesErr = learn.LoadClassifier(f, "names")
	m.status, statusErr = learn.LoadClassifier(f, "status")
	if f.Has("links.weights") {
		m.linker, linksErr = learn.LoadLinker(f, "links")
		kinds, err := f.Strings("links.kinds")
		m.linked, linksErr = kinds.All(), cmp.Or(linksErr, err)
	}
	return &m, cmp.Or(namesErr, statusErr, linksErr)
}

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
	// linkers has one for each role of the corpus.
	linkers []linker
}

// A corpus is written to show the rare cases, which real notes have far fewer of. So the name of a medicine that starts no
// compound is a drug unless the model is sure that it is none, and a drug has the commonest status unless another is likely.
const sure, likely = 0.9, 0.7

// isDrug is the label that the classifier of names gives a drug. Any other candidate has the empty label.
const isDrug = "drug"

// Statuses returns the statuses that the model gives, the commonest first.
func (m *Model) Statuses() []string { return m.status.Labels() }

// Roles returns the roles of the model's links.
func (m *Model) Roles() (roles []string) {
	for _, l := range m.linkers {
		roles = append(roles, l.role)
	}
	return roles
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
	for to, mention := range p.mentions {
		if mention.finding == nil {
			continue
		}
		for _, l := range m.linkers {
			for from, probability := range l.links(p, to) {
				d := &drugs[places[from]]
				d.Links = append(d.Links, Link{l.role, places[to], probability})
			}
		}
	}
	return slices.Clip(drugs)
}

// Save stores the model in a file.
func (m *Model) Save(f *modelfile.File) {
	m.names.Save(f, "names")
	m.status.Save(f, "status")
	f.PutStrings("roles", m.Roles())
	for _, l := range m.linkers {
		l.save(f)
	}
}

// Load returns what Save stored.
func Load(f *modelfile.File) (*Model, error) {
	names, namesErr := learn.LoadClassifier(f, "names")
	status, statusErr := learn.LoadClassifier(f, "status")
	roles, rolesErr := f.Strings("roles")
	if err := cmp.Or(namesErr, statusErr, rolesErr); err != nil {
		return nil, err
	}
	m := &Model{names: names, status: status}
	for _, role := range roles.All() {
		l, err := loadLinker(f, role)
		if err != nil {
			return nil, err
		}
		m.linkers = append(m.linkers, l)
	}
	return m, nil
}

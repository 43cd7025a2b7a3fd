// Package assertion classifies mentions: whether each is a finding at all, and its certainty, subject and
// time. Each classifier is a logistic regression that starts from what the cue grammar says.
package assertion

import (
	"errors"
	"slices"

	"gorgonia.org/tensor"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/style"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/trigger"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
)

// An Attribute is what one classifier decides.
type Attribute int

// The attributes.
const (
	IsFinding Attribute = iota
	Certainty
	Subject
	Time
	Attributes
)

// The labels of IsFinding.
const (
	Yes = "yes"
	No  = "no"
)

var (
	attributeNames = [Attributes]string{"finding", "certainty", "subject", "time"}
	// grammarLabels are the labels that the grammar can give. A classifier has them first, and then any others of its corpus.
	grammarLabels = [Attributes][]string{{Yes, No}, cue.Names(cue.Positive, cue.General), cue.Names(cue.Patient, cue.Other), cue.Names(cue.Present, cue.Past)}
)

func (a Attribute) String() string { return attributeNames[a] }

func (a Attribute) array() string { return "assertion." + a.String() }

// A Model is safe for concurrent use. Its zero value follows the grammar.
type Model struct {
	classifiers [Attributes]*learn.Classifier
	// corrections holds, in an adapted model, what is added to their scores for the very words that were corrected.
	corrections [Attributes]*learn.Classifier
	// version1 holds the weights of certainty of a model of that version, or is nil.
	version1 *tensor.Dense
}

// Load returns the model that Save stored.
func Load(f *modelfile.File) (m *Model, err error) {
	m = &Model{}
	if f.Has(version1Array) {
		if m.version1, err = modelfile.GetTensor[float32](f, version1Array, 1<<version1Bits, len(version1Priors[0])); err != nil {
			return nil, err
		}
	}
	for a := range Attributes {
		if m.classifiers[a], err = loadClassifier(f, a.array(), grammarLabels[a]); err != nil {
			return nil, err
		}
		if m.corrections[a], err = loadClassifier(f, a.array()+correctionsSuffix, m.Labels(a)); err != nil {
			return nil, err
		}
		if m.corrections[a] != nil && len(m.corrections[a].Labels()) != len(m.Labels(a)) {
			return nil, errLabels
		}
	}
	return m, nil
}

const correctionsSuffix = ".corrections"

var errLabels = errors.New("the model's labels are damaged; train it again")

// loadClassifier returns a classifier whose labels start with these, or nil if the file has none of that name.
func loadClassifier(f *modelfile.File, name string, first []string) (*learn.Classifier, error) {
	if !f.Has(name + ".labels") {
		return nil, nil
	}
	c, err := learn.LoadClassifier(f, name)
	if err == nil && !slices.Equal(c.Labels()[:min(len(c.Labels()), len(first))], first) {
		err = errLabels
	}
	return c, err
}

// Save stores the weights and the labels in a model file.
func (m *Model) Save(f *modelfile.File) {
	if m.version1 != nil {
		f.PutTensor(version1Array, m.version1)
	}
	for a := range Attributes {
		if c := m.classifiers[a]; c != nil {
			c.Save(f, a.array())
		}
		if c := m.corrections[a]; c != nil {
			c.Save(f, a.array()+correctionsSuffix)
		}
	}
}

// Labels returns the values that an attribute may take.
func (m *Model) Labels(a Attribute) []string {
	if m.classifiers[a] == nil {
		return grammarLabels[a]
	}
	return m.classifiers[a].Labels()
}

// verdict returns the grammar's label for a mention, as an index of grammarLabels, and whether a cue of the user's gave it.
func verdict(a Attribute, m *cue.Mention) (label int, own bool) {
	switch a {
	case Certainty:
		return int(max(m.Certainty, cue.Positive) - cue.Positive), m.Own
	case Subject:
		return int(m.Subject - cue.Patient), m.OwnSubject
	case Time:
		return int(m.Time - cue.Present), m.OwnTime
	}
	if m.Heading {
		return 1, false
	}
	return 0, m.Own
}

// The grammar's label starts this far ahead of the others. It has a shorter lead where it is only the default.
const lead, defaultLead = 3, 1.5

// appendPrior appends the scores that the weights are added to, one for each of the grammar's labels.
func (m *Model) appendPrior(scores []float32, a Attribute, t *Text, i int) []float32 {
	mention := &t.Mentions[i]
	if a == Certainty && m.version1 != nil {
		prior := version1Scores(m.version1.Float32s(), t.Runes, mention, t.Sentences[t.places[i].sentence].Style == style.Note)
		return append(scores, prior[:]...)
	}
	label, _ := verdict(a, mention)
	scores = append(scores, make([]float32, len(grammarLabels[a]))...)
	if scores[label] = lead; a == Certainty && mention.Certainty == cue.None {
		scores[label] = defaultLead
	}
	return scores
}

// describe returns the features of mention i for an attribute. They last until the next are asked for.
func (t *Text) describe(a Attribute, i int) []learn.Key {
	switch f := t.turnTo(i); a {
	case IsFinding:
		f.addFinding()
	case Certainty:
		f.addCertainty()
		f.addLeadIn(t.places[i].sentence)
	case Subject:
		f.addSubject()
	default:
		f.addTime()
	}
	return t.features.keys
}

// spellOut returns the features of mention i for the corrections of an attribute, on the same terms.
func (t *Text) spellOut(a Attribute, i int) []learn.Key {
	t.turnTo(i).addOwnWords(a)
	return t.features.keys
}

func (t *Text) turnTo(i int) *features {
	f := &t.features
	if f.m != &t.Mentions[i] {
		f.start(t, i)
	}
	f.keys = f.keys[:0]
	return f
}

// addScores adds a classifier's scores, with a place for each of its labels. It may be nil.
func addScores(scores []float32, c *learn.Classifier, features func() []learn.Key) []float32 {
	if c != nil {
		scores = append(scores, make([]float32, max(0, len(c.Labels())-len(scores)))...)
		c.AddScores(scores[:len(c.Labels())], features())
	}
	return scores
}

// probabilities returns that of each of an attribute's labels for mention i, and the likeliest. They last until the next call.
func (m *Model) probabilities(a Attribute, t *Text, i int) (p []float32, best int) {
	t.scores = m.appendPrior(t.scores[:0], a, t, i)
	t.scores = addScores(t.scores, m.classifiers[a], func() []learn.Key { return t.describe(a, i) })
	t.scores = addScores(t.scores, m.corrections[a], func() []learn.Key { return t.spellOut(a, i) })
	return t.scores, learn.Softmax(t.scores)
}

// Classify returns an attribute of mention i of a text that has been read, and its probability. A cue of the user's own always stands.
func (m *Model) Classify(a Attribute, t *Text, i int) (label string, probability float64) {
	if label, own := verdict(a, &t.Mentions[i]); own {
		return grammarLabels[a][label], 1
	}
	p, best := m.probabilities(a, t, i)
	return m.Labels(a)[best], float64(p[best])
}

// Cue returns the characters that decided the certainty of mention i, which are none if start == end. They are
// the grammar's cue if the classifier agrees with it, and otherwise the trigger term that weighs most for the label.
func (m *Model) Cue(t *Text, i int, certainty string) (start, end int) {
	mention, label := &t.Mentions[i], slices.Index(m.Labels(Certainty), certainty)
	c := m.classifiers[Certainty]
	switch {
	case certainty == mention.Certainty.String():
		return mention.CueStart, mention.CueEnd
	case label == 0 || c == nil:
		return 0, 0
	}
	f, most := t.turnTo(i), float32(0)
	for _, token := range f.rest[:min(len(f.rest), reach)] {
		if token.Role != trigger.Marker {
			continue
		}
		f.keys, t.scores = f.keys[:0], append(t.scores[:0], make([]float32, len(c.Labels()))...)
		f.add(40, 0, token.Spelling)
		f.add(43, 0, token.Class)
		if c.AddScores(t.scores, f.keys); t.scores[label]-t.scores[0] > most {
			start, end, most = token.Start, token.End, t.scores[label]-t.scores[0]
		}
	}
	return start, end
}

package drug

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

// A linker finds the links of one role in two steps: which drug a finding would be linked to, and then whether it is.
// One score for each pair would learn far less from a small corpus, in which most pairs are wrong only in their drug.
type linker struct {
	role           string
	which, whether *learn.Classifier
	// certainties lists those of the findings that the corpus links. One that is only spoken of is never a reaction.
	certainties []string
}

// yes is the first label of a linker's classifiers. The other is empty.
const yes = "yes"

// leastLink is the probability from which a link is made.
const leastLink = 0.5

func probabilityOfYes(c *learn.Classifier, f features) float64 {
	var scores [2]float32
	c.AddScores(scores[:], f)
	learn.Softmax(scores[:])
	return float64(scores[0])
}

// choose returns the likeliest drug for a finding, and then any others that are likelier than not.
func (l *linker) choose(p *passage, to int) []int {
	drugs, chances := p.candidates(to), map[int]float64{}
	for _, from := range drugs {
		chances[from] = probabilityOfYes(l.which, p.drugFeatures(from, to))
	}
	slices.SortStableFunc(drugs, func(a, b int) int { return cmp.Compare(chances[b], chances[a]) })
	return slices.DeleteFunc(drugs, func(from int) bool { return from != drugs[0] && chances[from] < leastLink })
}

// links yields each drug that the finding, mention to, is linked from, with the link's probability.
func (l *linker) links(p *passage, to int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		if !slices.Contains(l.certainties, p.mentions[to].finding.Certainty) {
			return
		}
		for _, from := range l.choose(p, to) {
			if probability := probabilityOfYes(l.whether, p.linkFeatures(from, to)); probability >= leastLink && !yield(from, probability) {
				return
			}
		}
	}
}

func (l *linker) save(f *modelfile.File) {
	l.which.Save(f, l.role+".which")
	l.whether.Save(f, l.role+".whether")
	f.PutStrings(l.role+".certainties", l.certainties)
}

func loadLinker(f *modelfile.File, role string) (linker, error) {
	which, whichErr := learn.LoadClassifier(f, role+".which")
	whether, whetherErr := learn.LoadClassifier(f, role+".whether")
	certainties, err := f.Strings(role + ".certainties")
	return linker{role, which, whether, certainties.All()}, cmp.Or(whichErr, whetherErr, err)
}

// A pair is a link between two mentions of a passage.
type pair struct {
	role     string
	from, to int
}

// A linkedPassage is a passage of a corpus with all its links.
type linkedPassage struct {
	*passage
	links map[pair]bool
}

// eachFinding calls see for each finding of some passages, with the drugs that it is linked from in a role.
func eachFinding(passages []linkedPassage, role string, see func(p linkedPassage, to int, linked []int)) {
	for _, p := range passages {
		for to, m := range p.mentions {
			if m.finding != nil {
				see(p, to, slices.DeleteFunc(p.candidates(to), func(from int) bool { return !p.links[pair{role, from, to}] }))
			}
		}
	}
}

// trainLinkers returns a linker for each role of a corpus, and those of an earlier model for the roles that the corpus lacks.
func trainLinkers(ctx context.Context, run *train.Run, passages []linkedPassage, earlier []linker, epochs int) ([]linker, error) {
	counts := map[string]map[string]int{}
	for _, p := range passages {
		for link := range p.links {
			if counts[link.role] == nil {
				counts[link.role] = map[string]int{}
			}
			counts[link.role][p.mentions[link.to].finding.Certainty]++
		}
	}
	linkers := slices.Clone(earlier)
	for _, role := range slices.Sorted(maps.Keys(counts)) {
		at := slices.IndexFunc(linkers, func(l linker) bool { return l.role == role })
		if at < 0 {
			at, linkers = len(linkers), append(linkers, linker{role: role})
		}
		l := &linkers[at]
		// A kind of link that a large corpus has hardly any of is a slip in its labels.
		for _, certainty := range slices.Sorted(maps.Keys(counts[role])) {
			if counts[role][certainty] > len(passages)/200 && !slices.Contains(l.certainties, certainty) {
				l.certainties = append(slices.Clip(l.certainties), certainty)
			}
		}
		if err := l.train(ctx, run, passages, epochs); err != nil {
			return nil, err
		}
	}
	return linkers, nil
}

func (l *linker) train(ctx context.Context, run *train.Run, passages []linkedPassage, epochs int) (err error) {
	var examples []learn.Example
	add := func(f features, isLinked bool) {
		if examples = append(examples, learn.Example{Features: f}); isLinked {
			examples[len(examples)-1].Label = yes
		}
	}
	options := learn.Options[learn.Classifier]{Epochs: epochs, Dropout: 0.5, Rate: 0.04, Average: true, MinCount: 2, Labels: []string{yes, ""}}

	eachFinding(passages, l.role, func(p linkedPassage, to int, linked []int) {
		if len(linked) > 0 {
			for _, from := range p.candidates(to) {
				add(p.drugFeatures(from, to), slices.Contains(linked, from))
			}
		}
	})
	options.Name, options.Init = l.role+"'s drug", l.which
	if l.which, err = learn.TrainClassifier(ctx, run, examples, options); err != nil {
		return err
	}

	examples = nil
	eachFinding(passages, l.role, func(p linkedPassage, to int, linked []int) {
		drugs := linked
		if len(linked) == 0 {
			drugs = l.choose(p.passage, to)
		}
		for _, from := range drugs {
			add(p.linkFeatures(from, to), len(linked) > 0)
		}
	})
	options.Name, options.Init = l.role, l.whether
	l.whether, err = learn.TrainClassifier(ctx, run, examples, options)
	return err
}

package entities

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/plugins/entities/internal/wordlist"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
	"github.com/kaiseki-nlp/kaiseki/sdk/train"
)

var (
	epochs       = sdk.Epochs(20)
	rate         = sdk.FloatOption("rate", 0.1, "AdaGrad's learning rate").AtLeast(0.001)
	dropout      = sdk.FloatOption("dropout", 0.65, "the share of the features that is hidden at each step").AtLeast(0).AtMost(0.9)
	ownThreshold = sdk.FloatOption("threshold", 0.2, "the least score of an entity that the model gives by default").AtLeast(leastThreshold).AtMost(1)
	leastCount   = sdk.IntOption("least_count", 1, "how often a feature must occur to get a weight").AtLeast(1)
	weights      = sdk.IntOption("weights", 0, "the most weights to store in each part of the model; 0 keeps all").AtLeast(0)
	lists        = sdk.PathOption("lists", "a table of words and their classes, or a folder of such tables, as evidence; by default those of the model irex")

	trainingOptions = []sdk.Option{epochs.Option, sdk.Seed.Option, rate.Option, dropout.Option, ownThreshold.Option, leastCount.Option, weights.Option, lists.Option}
)

// patience is how many epochs may pass without a better dev score.
const patience = 5

// A trainer fills a model, one part after another.
type trainer struct {
	job           sdk.Job
	run           *train.Run
	model, before *model
	corpus        *corpus
}

// Train implements sdk.Trainer.
func (Plugin) Train(ctx context.Context, job sdk.Job) (_ sdk.Model, err error) {
	t := &trainer{job: job, model: &model{}}
	t.model.Threshold = ownThreshold.Get(job.Options)
	if t.before, err = openModel(cmp.Or(job.Init, noModel)); err != nil {
		return nil, err
	}
	if t.run, err = train.NewRun(job); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{t.readLists, t.readCorpus, t.trainSpans, t.trainAttributes, t.trainLinks} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	f, err := t.model.save(job.Source)
	if err != nil || len(job.Dev) == 0 {
		return f, err
	}
	table, err := score.Annotator(ctx, newAnnotator(t.model, nil), job.Dev)
	f.Record.Scores = table.Scores()
	return f, err
}

// readLists gives the model the lists of the one that it starts from, and those of the option. With neither it gets irex's.
func (t *trainer) readLists(context.Context) error {
	t.model.lists = slices.Clone(t.before.lists)
	path := lists.Get(t.job.Options)
	if path == "" && t.before.spans == nil {
		irex, err := openModel("irex")
		if err == nil {
			t.model.lists = irex.lists
		}
		return err
	}
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil || path == "" {
		paths = nil
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	for _, path := range paths {
		list, unread, err := wordlist.ReadList(path)
		if err != nil {
			return err
		}
		for _, what := range unread {
			t.job.Unusable(what, 1)
		}
		t.model.lists = append(t.model.lists, list)
	}
	return nil
}

// derived are the attributes that say nothing new: the model's own, and MedTxt's names for a label and a time's state.
var derived = []string{"label", "score", "optional", "tag", "type"}

// mostValues is the most that an attribute may have. One with more is a note or a code, and no class.
const mostValues = 50

func (t *trainer) readCorpus(ctx context.Context) (err error) {
	var attributes []string
	for _, spec := range score.Layers(t.job.Train) {
		if spec.Name == "tokens" {
			t.model.Standard = spec.Standard
		}
		for _, a := range spec.Attributes {
			if spec.Name == layer && t.isLearnable(a) {
				attributes = append(attributes, a.Name)
			}
		}
	}
	if t.before.spans != nil && t.before.Standard != t.model.Standard && t.before.Standard != "" && t.model.Standard != "" {
		return fmt.Errorf("the model to start from reads %s words, and the corpus has %s ones; leave --prepare out", t.before.Standard, t.model.Standard)
	}
	if t.corpus, err = readCorpus(ctx, t.job.Train, t.model.lists, attributes, sdk.Seed.Get(t.job.Options)); err != nil {
		return err
	}
	for _, what := range slices.Sorted(maps.Keys(t.corpus.unusable)) {
		t.job.Unusable(what, t.corpus.unusable[what])
	}
	if len(t.corpus.labels) == 0 {
		return errors.New(`the corpus has no entity with a label; each span of the layer "entities" needs the attribute "label"`)
	}
	return nil
}

// isLearnable reports whether an attribute of the corpus's entities is a class to learn, and tells the user of one that is not.
func (t *trainer) isLearnable(a sdk.Attribute) bool {
	values, count := map[string]bool{}, 0
	for _, doc := range t.job.Train {
		for entity := range doc.Layer(layer).All() {
			if _, isNumber := entity.Number(a.Name); isNumber || entity.String(a.Name) != "" || entity.List(a.Name) != nil {
				values[entity.String(a.Name)], count = true, count+1
			}
		}
	}
	if count == 0 || slices.Contains(derived, a.Name) {
		return false
	}
	if a.Type != sdk.String || len(values) > mostValues {
		t.job.Unusable(fmt.Sprintf("values of the attribute %q, which is no string or has over %d values", a.Name, mostValues), count)
		return false
	}
	return true
}

// options returns those of a part of the model. try puts a candidate in its place, to be scored on dev by the metric.
func options[M any](t *trainer, stage, metric string, init *M, try func(*M)) learn.Options[M] {
	o := learn.Options[M]{
		Name: stage, Epochs: epochs.Get(t.job.Options), Patience: patience, Init: init, Average: true,
		MinCount: leastCount.Get(t.job.Options), MaxWeights: weights.Get(t.job.Options),
		Rate: float32(rate.Get(t.job.Options)), Dropout: float32(dropout.Get(t.job.Options)),
	}
	if len(t.job.Dev) > 0 {
		o.Dev = func(ctx context.Context, candidate *M) (float64, error) {
			try(candidate)
			return score.Dev(newAnnotator(t.model, nil), t.job.Dev, metric)(ctx)
		}
	}
	return o
}

func (t *trainer) trainSpans(ctx context.Context) (err error) {
	var start *learn.CRF
	if t.before.spans != nil {
		var dropped []string
		start, dropped = adapted(t.before.spans, t.corpus)
		t.job.Unusable("labels of the model to start from, as the corpus has its own in their place ("+strings.Join(dropped, ", ")+")", len(dropped))
	}
	o := options(t, "spans", layer, start, func(crf *learn.CRF) { t.model.spans = crf })
	t.model.spans, err = learn.TrainSpans(ctx, t.run, slices.Concat(t.corpus.spans, t.corpus.disguised), o)
	t.corpus.spans, t.corpus.disguised = nil, nil
	return err
}

// trainAttributes keeps the classifiers of the earlier model for any attribute that the corpus lacks.
func (t *trainer) trainAttributes(ctx context.Context) (err error) {
	m := t.model
	m.classifiers, m.Values = map[string]*learn.Classifier{}, t.corpus.values
	for attribute, earlier := range t.before.Values {
		for _, label := range m.spans.Labels() {
			if len(earlier[label]) == 0 {
				continue
			}
			if m.Values[attribute] == nil {
				m.Values[attribute] = map[string][]string{}
			}
			m.classifiers[attribute] = t.before.classifiers[attribute]
			m.Values[attribute][label] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Values[attribute][label], earlier[label]))))
		}
	}
	for _, attribute := range slices.Sorted(maps.Keys(t.corpus.attributes)) {
		o := options(t, attribute, layer+" with "+attribute, m.classifiers[attribute], func(c *learn.Classifier) { m.classifiers[attribute] = c })
		if m.classifiers[attribute], err = learn.TrainClassifier(ctx, t.run, t.corpus.attributes[attribute], o); err != nil {
			return err
		}
	}
	return nil
}

func (t *trainer) trainLinks(ctx context.Context) (err error) {
	if t.model.linker = t.before.linker; !slices.ContainsFunc(t.corpus.links, func(e learn.LinkExample) bool { return e.Links != nil }) {
		return nil
	}
	var unusable int
	o := options(t, "links", layer+" links", t.before.linker, func(l *learn.Linker) { t.model.linker = l })
	t.model.linker, unusable, err = learn.TrainLinker(ctx, t.run, t.corpus.links, o)
	t.job.Unusable("links to the same span, over 32 spans away, or after the first between two spans", unusable)
	return err
}

package medexcrf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

var errNoText = errors.New("the training corpus holds no text")

// Train learns a new model, or adapts the job's Init.
func (*Plugin) Train(ctx context.Context, job sdk.Job) (sdk.Model, error) {
	variant := cmp.Or(job.Variant, charPlus)
	var from *modelfile.File
	if job.Init != "" {
		var err error
		if from, err = openModel(job.Init); err != nil {
			return nil, err
		}
		if variant = from.Record.Variant; job.Variant != "" && job.Variant != variant {
			return nil, fmt.Errorf("%s is a %s model, and cannot start a %s one; leave out the variant", job.Init, variant, job.Variant)
		}
	}
	corpus := readCorpus(job.Train, job.Unusable)
	if !slices.ContainsFunc(corpus, func(doc labelled) bool { return len(doc.ranges) > 0 || from != nil && doc.Text != "" }) {
		return nil, errors.New("the training corpus has no findings to learn from")
	}
	file := modelfile.New(pluginName, variant, modelVersion, job.Source)
	var err error
	switch variant {
	case charPlus:
		err = trainPlus(ctx, job, corpus, from, file)
	case charVariant, wordVariant:
		err = trainPaper(ctx, job, corpus, from, file)
	default:
		err = unknownVariant(variant)
	}
	if err != nil || len(job.Dev) == 0 {
		return file, err
	}
	trained, err := newAnnotator(file, sdk.Config{})
	if err != nil {
		return nil, err
	}
	scores, err := score.Annotator(ctx, trained, job.Dev)
	file.Record.Scores = scores.Scores()
	return file, err
}

// A labelled document has findings that are in order and do not overlap. A certainty is None where the corpus gives none.
type labelled struct {
	*sdk.Document
	ranges      []sdk.Range
	certainties []cue.Label
}

func readCorpus(docs []*sdk.Document, unusable func(what string, count int)) []labelled {
	corpus := make([]labelled, len(docs))
	var empty, overlapping, unknown int
	for i, doc := range docs {
		l := labelled{Document: doc}
		spans := slices.SortedStableFunc(doc.Layer("findings").All(), func(a, b sdk.Span) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
		})
		for _, span := range spans {
			switch n := len(l.ranges); {
			case span.Start == span.End:
				empty++
			case n > 0 && span.Start < l.ranges[n-1].End:
				overlapping++
			default:
				label := cue.Certainty(span.String("certainty"))
				if label == cue.None && span.String("certainty") != "" {
					unknown++
				}
				l.ranges, l.certainties = append(l.ranges, span.Range), append(l.certainties, label)
			}
		}
		corpus[i] = l
	}
	unusable("empty findings", empty)
	unusable("findings that overlap an earlier or a longer one", overlapping)
	unusable("certainties other than positive, negative, suspected and general", unknown)
	return corpus
}

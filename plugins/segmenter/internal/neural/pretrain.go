package neural

import (
	"context"
	"errors"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The paper's settings for skip-gram, where they differ from the usual ones.
const (
	leastCharCount, leastWordCount = 500, 20
	skipGramWindow                 = 15
)

// readRaw returns the sentences of a raw corpus as characters and as words, without the rare ones.
func readRaw(ctx context.Context, docs []*sdk.Document) (chars, words *learn.RawText, err error) {
	chars, words = new(learn.RawText), new(learn.RawText)
	var normal text.Normalized
	for _, doc := range docs {
		if doc.Layer("tokens") == nil {
			return nil, nil, errors.New("the raw corpus has no tokens to learn word vectors from; give it `prepare: segment` in a recipe")
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		tokens := doc.Layer("tokens").Ranges()
		for _, sentence := range text.AppendSentences(nil, doc.Text) {
			chars.StartSentence()
			words.StartSentence()
			for ; len(tokens) > 0 && tokens[0].Start < sentence.End; tokens = tokens[1:] {
				if normal.Set(doc.Text[tokens[0].Start:tokens[0].End]); normal.Len() > 0 {
					words.Add(string(normal.Runes))
				}
				for _, r := range normal.Runes {
					chars.Add(string(r))
				}
			}
		}
	}
	chars.Prune(leastCharCount)
	words.Prune(leastWordCount)
	return chars, words, nil
}

// pretrain gives the model its fixed vectors, of which it has none without a raw corpus.
func (m *Model) pretrain(ctx context.Context, job Job) error {
	chars, words, err := readRaw(ctx, job.Raw)
	if err != nil {
		return err
	}
	if len(job.Raw) > 0 && len(words.Words) == 0 {
		return errors.New("the raw corpus is too small: no word occurs 20 times in it; give more text, or none")
	}
	var spaces []learn.SkipGram
	var owners []*vocabulary
	for _, v := range []struct {
		*vocabulary
		raw   *learn.RawText
		width int
	}{{&m.chars, chars, m.settings.Widths.Char}, {&m.words, words, m.settings.Widths.Word}} {
		if v.pretrained, err = numbered(v.raw.Words); err != nil {
			return err
		}
		if len(v.raw.Words) > 0 {
			spaces, owners = append(spaces, learn.SkipGram{Text: v.raw, Width: v.width, Window: skipGramWindow}), append(owners, v.vocabulary)
		}
	}
	if len(spaces) == 0 {
		return nil
	}
	vectors, err := learn.TrainVectors(ctx, job.Run, pretrainEpochs.Get(job.Options), sdk.Seed.Get(job.Options), spaces...)
	for i, matrix := range vectors {
		owners[i].vectors = newFixedVectors(matrix.Float32s(), spaces[i].Width)
	}
	return err
}

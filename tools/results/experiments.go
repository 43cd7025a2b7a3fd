package main

import (
	"fmt"
	"slices"
)

// An experiment is a model to train, and the tests to score it by.
type experiment struct {
	name string
	// recipe lacks only its output. Its paths are relative to the cache.
	recipe string
	tests  []test
}

const kwdlc = `train: {files: [../../../data/kwdlc/train.jsonl.gz]}
dev: {files: [../../../data/kwdlc/dev.jsonl.gz]}
`

var (
	depths      = []int{2, 4, 6, 8}
	pasVariants = []string{"drm", "drgm"}
	// shares are the parts of the clinical corpus that the learning curve trains on, in percent.
	shares = []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 100}
)

func experiments() []experiment {
	return slices.Concat(segmenterForms(), depthSweep(), learningCurve())
}

func segmenterForms() []experiment {
	tests := []test{wordsTest("segment", "kwdlc", "dev"), wordsTest("segment", "kwdlc", "test")}
	list := []experiment{{"words-pointwise", "plugin: segmenter\nvariant: pointwise\n" + kwdlc + "options: {tags: false}\n", tests}}
	for _, scorer := range []string{"no-history", "cnn"} {
		recipe := "plugin: segmenter\nvariant: neural\n" + kwdlc +
			"options: {tags: false, scorer: " + scorer + ", pretrain_epochs: 1, epochs: 4, learning_rate: 0.004, anneal: true}\n"
		raw := "raw: {files: [../../../data/raw/wikipedia-kyoto.txt.gz], prepare: segment}\n"
		list = append(list, experiment{"words-" + scorer, recipe, tests}, experiment{"words-" + scorer + "-pretrained", recipe + raw, tests})
	}
	return list
}

func sweepName(variant string, layers int, residual bool) string {
	if residual {
		return fmt.Sprintf("sweep-%s-%d-residual", variant, layers)
	}
	return fmt.Sprintf("sweep-%s-%d-plain", variant, layers)
}

func sweepNames(variants []string, layers []int, residual bool) (names []string) {
	for _, variant := range variants {
		for _, n := range layers {
			names = append(names, sweepName(variant, n, residual))
		}
	}
	return names
}

func depthSweep() (list []experiment) {
	for _, residual := range []bool{true, false} {
		for _, layers := range depths {
			for _, variant := range pasVariants {
				recipe := fmt.Sprintf("plugin: drgm-pas\nvariant: %s\n%soptions: {layers: %d, residual: %t, epochs: 10, patience: 3}\n", variant, kwdlc, layers, residual)
				list = append(list, experiment{sweepName(variant, layers, residual), recipe, []test{givenTest("kwdlc", "dev"), givenTest("kwdlc", "test")}})
			}
		}
	}
	return list
}

func curveName(share int) string { return fmt.Sprintf("curve-%03d", share) }

func learningCurve() (list []experiment) {
	for _, share := range shares {
		recipe := fmt.Sprintf("plugin: medex-crf\nvariant: char\ntrain: {files: [%s.jsonl]}\n", curveName(share))
		list = append(list, experiment{curveName(share), recipe, []test{findingsTest}})
	}
	return list
}

// trainedClaims are the papers' conclusions about the experiments' models.
func trainedClaims() []claim {
	words, pas := wordsTest("segment", "kwdlc", "test"), givenTest("kwdlc", "test")
	drm, drgm := sweepNames([]string{"drm"}, depths, true), sweepNames([]string{"drgm"}, depths, true)
	deep := sweepNames(pasVariants, depths[1:], true)
	return []claim{
		{"history", []string{"words-no-history"}, []string{"words-cnn"}, words, "words"},
		{"pre-training", []string{"words-cnn"}, []string{"words-cnn-pretrained"}, words, "words"},
		{"pointwise", []string{"words-cnn"}, []string{"words-pointwise"}, words, "words"},
		{"grid", drm, drgm, pas, "pas"},
		{"grid for zero", drm, drgm, pas, "pas zero"},
		{"depth", sweepNames(pasVariants, depths[:1], true), deep, pas, "pas"},
		{"residual", sweepNames(pasVariants, depths[1:], false), deep, pas, "pas"},
		{"more data", []string{curveName(70)}, []string{curveName(100)}, findingsTest, "findings"},
	}
}

// Package neural segments a sentence word by word, with no lattice and no dictionary. From the
// first character not yet segmented, each prefix of the rest is a candidate, and a network chooses among them.
package neural

import (
	"cmp"

	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

// prefix starts the name of each of a model's arrays.
const prefix = "neural."

// The paper's settings.
const (
	longestWord = 22
	dropout     = 0.2
	cnnLayers   = 4
)

var paperWidths = widths{Char: 100, State: 75, Word: 200, Candidate: 200}

type widths struct {
	Char int `json:"char"`
	// State is the output of the LSTM in each direction, which is half of the BiLSTM's.
	State     int `json:"state"`
	Word      int `json:"word"`
	Candidate int `json:"candidate"`
}

type settings struct {
	Widths widths `json:"widths"`
	// History says that the scorer is the dilated CNN, which reads the words chosen so far.
	History bool `json:"history"`
}

// A Model is a trained segmenter.
type Model struct {
	// Beam is how many segmentations Cut keeps at once. With 1 it takes the best word at each step, as the paper does.
	Beam int

	settings     settings
	chars, words vocabulary
	network      network
	// weights holds the network's, in floating point.
	weights *modelfile.File
}

// Load reads what Save wrote.
func Load(f *modelfile.File) (*Model, error) {
	m := &Model{Beam: 1, weights: emptyFile()}
	if err := cmp.Or(f.Settings(&m.settings), m.chars.load(f, "chars"), m.words.load(f, "words")); err != nil {
		return nil, err
	}
	for _, name := range weightNames(m.settings) {
		if err := expandWeights(m.weights, f, name); err != nil {
			return nil, err
		}
	}
	params := nn.LoadParams(m.weights)
	m.build(params)
	return m, params.Err()
}

// Save puts the model into f, with eight bits for each learned weight.
func (m *Model) Save(f *modelfile.File) error {
	m.chars.save(f, "chars")
	m.words.save(f, "words")
	for _, name := range weightNames(m.settings) {
		if err := compactWeights(f, m.weights, name); err != nil {
			return err
		}
	}
	return f.SetSettings(m.settings)
}

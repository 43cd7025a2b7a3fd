package sdk

import (
	"context"
	"io"

	"github.com/hashicorp/go-hclog"
)

// A Trainer is a Plugin that can also learn a model.
type Trainer interface {
	// Train returns a model that the plugin's Open can load. The same job gives
	// the same bytes, on any number of cores. It stops soon after ctx is done.
	Train(context.Context, Job) (Model, error)
}

// A Model is a trained model, ready to be written to a file. A *modelfile.File is one.
type Model interface {
	io.WriterTo
}

// A Variant is one kind of model that a plugin can train.
type Variant struct {
	Name    string
	Summary string
	// Needs names the layers that every training and dev document must have.
	Needs []string
	// Options lists what training takes. It always holds Seed and an Epochs.
	Options []Option
	// Prepare names a built-in pipeline that the host runs over the training and dev documents unless the user
	// names another. With it a model learns from the same words and tags that it will get when it runs.
	Prepare string
}

// Seed is the training option that every random choice follows from.
var Seed = IntOption("seed", 1, "the same seed and data give the same model")

// Epochs declares the training option that limits the passes over the corpus.
func Epochs(byDefault int) TypedOption[int] {
	return IntOption("epochs", byDefault, "the most passes over the training corpus").AtLeast(1)
}

// A Job is one training run.
type Job struct {
	// Variant names one of the plugin's variants. Empty means the first or, with Init, that model's.
	Variant string
	Options Values
	// Train holds the labelled documents. Dev, to choose by, and Raw, unlabelled text, may be empty.
	Train, Dev, Raw []*Document
	// Init is a model to start from: a built-in model's name, a file's absolute path, or empty.
	Init string
	// Source says where the job came from, for the model's Record.
	Source Source
	// Resume is the last checkpoint of an unfinished run of this same job, or nil.
	Resume []byte
	// Monitor takes progress and checkpoints. Use it through Report, Unusable and Checkpoint, which allow nil.
	Monitor Monitor
	// Logger reaches the host's log; it is never nil under rpc.Serve. Never log text of a document.
	Logger hclog.Logger
}

// A Monitor is the host's end of a training run. It is safe for concurrent use.
type Monitor interface {
	Report(Progress)
	Unusable(what string, count int)
	Checkpoint(state []byte) error
}

// Progress says how far a stage of training has come.
type Progress struct {
	// Stage names the part being trained, such as "tagger".
	Stage string
	// Epoch counts from 1 up to at most Epochs. Both are 0 in a stage without epochs.
	Epoch, Epochs int
	// Done of Total steps of the epoch or stage are done.
	Done, Total int
	// Finished marks the last report of an epoch, which has its Loss and, with dev data, its F1 in percent.
	Finished bool
	Loss     float64
	DevF1    *float64
}

// Report tells the user how far training has come.
func (j Job) Report(p Progress) {
	if j.Monitor != nil {
		j.Monitor.Report(p)
	}
}

// Unusable tells the user that count annotations, described by what, cannot be learned from.
func (j Job) Unusable(what string, count int) {
	if j.Monitor != nil && count > 0 {
		j.Monitor.Unusable(what, count)
	}
}

// Checkpoint stores state, which comes back as Resume if this run is cut short. It
// is left on disk until then, so it holds numbers only, and no word of the corpus.
func (j Job) Checkpoint(state []byte) error {
	if j.Monitor == nil {
		return nil
	}
	return j.Monitor.Checkpoint(state)
}

// A Source is what a model was trained from. It names files without their folders.
type Source struct {
	// Recipe is the training run as YAML, with every option that was set.
	Recipe string     `json:"recipe,omitempty"`
	Data   []Checksum `json:"data,omitempty"`
}

// A Checksum identifies one input of training.
type Checksum struct {
	// Role is train, dev, raw, init, or the name of a path option. "init train" and "init dev" are the data of the init model.
	Role   string `json:"role"`
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// A Record is a model's own account of its training.
type Record struct {
	Variant string `json:"variant"`
	Source
	// Scores holds F1 on the dev corpus in percent, by the scorer's metric names.
	Scores map[string]float64 `json:"scores,omitempty"`
}

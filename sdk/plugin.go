package sdk

import (
	"context"

	"github.com/hashicorp/go-hclog"
)

// A Plugin adds layers to documents. Its program is one call: rpc.Serve(plugin).
type Plugin interface {
	// Describe is called at every start, so it loads nothing.
	Describe() Description
	// Open loads one model with its options.
	Open(context.Context, Config) (Annotator, error)
}

// An Annotator is a loaded model.
type Annotator interface {
	// Layers says what Annotate reads and what it makes. A layer in both lists is extended:
	// if its spans stay the same, the host keeps the attributes that makes does not declare.
	Layers() (needs, makes []LayerSpec)
	// Annotate gives each document every layer that it makes, if only an empty one,
	// or fails that document with Document.Fail. An error fails the whole batch.
	// A document's result must not depend on its batch. It is safe for concurrent use.
	Annotate(context.Context, []*Document) error
}

// A Recorded annotator knows how its model was trained.
type Recorded interface {
	Record() Record
}

// A Description is what the host knows of a plugin before it opens a model.
type Description struct {
	// Name is NAME in the executable's name, kaiseki-NAME.
	Name    string
	Summary string
	// Models lists the built-in models, the default first. A plugin may have none.
	Models []BuiltinModel
	// Options lists what Open takes.
	Options []Option
	// Variants lists what a Trainer can train, the default first.
	Variants []Variant
}

// A BuiltinModel is a model that comes inside its plugin.
type BuiltinModel struct {
	Name    string
	Summary string
}

// A Config is one step of a pipeline, as its plugin sees it.
type Config struct {
	// Model is a built-in model's name or a file's absolute path. Empty means the default.
	Model   string
	Options Values
	// Logger reaches the host's log; it is never nil under rpc.Serve. Never log text of a document.
	Logger hclog.Logger
}

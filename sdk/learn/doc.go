// Package learn trains and runs sparse linear models and word vectors.
//
// A feature is a [Key], the hash of a template's number and its values. Three models are built on keys:
//
//   - a [Classifier] gives one label to a set of features;
//   - a [CRF] gives a tag to each position of a sequence, or finds labelled spans in it;
//   - a [Linker] finds labelled links between spans.
//
// Each takes its labels from its examples, can start from an earlier model, trains under a [train.Run]
// to the same bytes on any number of cores, and is stored in a model file as sparse int8 weights.
// A trained model is safe for concurrent use.
//
// For a model of another shape, the parts are exported too: [AdaGrad], [Pass], [Quantize] and [Exp].
// [TrainVectors] learns word vectors from unlabelled text, and [ReadVectors] reads them from a file.
// [SaveParams] stores a neural network as int8.
package learn

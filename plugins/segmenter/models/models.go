// Package models holds the segmenter's built-in models. A program links only those that it names.
package models

import _ "embed" // for the model files

// The bytes of each model file.
var (
	//go:embed pointwise.model
	Pointwise string
	//go:embed neural.model
	Neural string
	//go:embed fast.model
	Fast string
	//go:embed unidic.model
	UniDic string
)

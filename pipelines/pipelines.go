// Package pipelines holds the built-in pipelines, which the host runs by name.
package pipelines

import "embed"

// Files has NAME.yaml for each built-in pipeline.
//
//go:embed *.yaml
var Files embed.FS

// Package kaiseki holds nothing but copies of the sdk's source and the Python package's. To run pipelines from Go, import
// package host; to write a plugin, package sdk.
package kaiseki

import "embed"

// Source is the part of this module that a plugin builds against. `kaiseki plugins new` copies
// it into a new plugin, which so builds with the very sdk of the host that wrote it.
//
//go:embed go.mod go.sum LICENSE sdk/*.go sdk/*/*.go sdk/*/internal sdk/rpc/kaiseki.proto
var Source embed.FS

// PythonSource is the Python package, which `kaiseki plugins new --python` copies likewise.
//
//go:embed python/kaiseki/*.py python/kaiseki/py.typed
var PythonSource embed.FS

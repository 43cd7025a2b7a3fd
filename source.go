// Package kaiseki holds nothing but a copy of the sdk's source. To run pipelines from Go, import
// package host; to write a plugin, package sdk.
package kaiseki

import "embed"

// Source is the part of this module that a plugin builds against. `kaiseki plugins new` copies
// it into a new plugin, which so builds with the very sdk of the host that wrote it.
//
//go:embed go.mod go.sum LICENSE sdk/*.go sdk/*/*.go sdk/*/internal sdk/rpc/kaiseki.proto
var Source embed.FS

//go:build !js

// Command wasm is the segmenter as WebAssembly. words.mjs runs it in Node, and docs/go.md says how to build it.
package main

import "log"

func main() { log.Fatal("build this with GOOS=js GOARCH=wasm") }

// Command kaiseki-segmenter is the plugin that finds sentences and words, and tags the words.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(segmenter.New()) }

// Command kaiseki-parser is the plugin that gives words their universal tags and a dependency tree.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/parser"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(parser.New()) }

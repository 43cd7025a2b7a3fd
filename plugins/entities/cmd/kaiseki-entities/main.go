// Command kaiseki-entities is the plugin that finds names and other labelled spans.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/entities"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(entities.New()) }

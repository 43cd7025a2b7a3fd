// Command kaiseki-drgm-pas is the plugin that finds predicates, their arguments, and phrases.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/drgmpas"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(drgmpas.New()) }

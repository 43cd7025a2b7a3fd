// Command kaiseki-medrecord is the plugin that finds drugs and measurements. kaiseki starts it.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(medrecord.New()) }

// Command kaiseki-medex-crf is the plugin that finds diseases and symptoms. kaiseki starts it.
package main

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
)

func main() { rpc.Serve(medexcrf.New()) }

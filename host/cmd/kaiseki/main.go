// Command kaiseki analyses Japanese text with a pipeline of plugins.
package main

import (
	"os"

	"github.com/kaiseki-nlp/kaiseki/host/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }

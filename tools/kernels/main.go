// Command kernels writes the AVX2 and NEON assembly of sdk/nn, from one description of
// each kernel. Run it with `go generate ./sdk/nn/...`.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	neonPath := flag.String("neon", "", "the file to write arm64 assembly to")
	build.ConstraintExpr("amd64 arm64")
	build.ConstraintExpr("!purego")
	emitKernels(newAVX2())
	build.Generate()

	arm := newNEON()
	emitKernels(arm)
	if err := os.WriteFile(*neonPath, arm.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// Command kernels writes the AVX2 and NEON assembly of sdk/nn, from one description of each
// kernel, and the AVX-512 and SDOT forms of the busiest. Run it with `go generate ./sdk/nn/...`.
package main

import (
	"flag"
	"log"
	"os"
	"slices"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	neonPath := flag.String("neon", "", "the file to write arm64 assembly to")
	flag.Bool("wide", false, "write the AVX-512 kernels instead")
	// avo parses the flags only once the kernels are emitted.
	if slices.Contains(os.Args, "-wide") {
		build.ConstraintExpr("!purego")
		emitWideTiles()
		emitVNNITiles()
		emitPredictionKernels(&x86{wide: true}, "Wide")
		build.Generate()
		return
	}
	build.ConstraintExpr("amd64 arm64")
	build.ConstraintExpr("!purego")
	emitKernels(newAVX2())
	build.Generate()

	arm := newNEON()
	emitKernels(arm)
	arm.emitDotTiles()
	if err := os.WriteFile(*neonPath, arm.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

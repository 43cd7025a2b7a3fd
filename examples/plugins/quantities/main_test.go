package main

import (
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) {
	sdktest.Run(t, plugin{}, sdktest.Texts("卵を２個と、砂糖約30gを混ぜる。"))
}

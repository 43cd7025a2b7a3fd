package medexcrf

import (
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Run(t, New()) }

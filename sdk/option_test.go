package sdk_test

import (
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

func TestOptionsCheckTheirValues(t *testing.T) {
	for _, c := range []struct {
		option    sdk.Option
		good, bad []string
	}{
		{sdk.IntOption("beam", 1, "").AtLeast(1).AtMost(8).Option, []string{"1", "8"}, []string{"0", "9", "1.9", "", "two"}},
		{sdk.FloatOption("rate", 0.1, "").Option, []string{"1", "5e-4"}, []string{"NaN", "inf", "1,5"}},
		{sdk.BoolOption("tags", true, "").Option, []string{"true", "False"}, []string{"no", "1", ""}},
		{sdk.ChoiceOption("findings", []string{"find", "given"}, "").Option, []string{"given"}, []string{"gold"}},
	} {
		for _, text := range append(c.good, c.option.Default) {
			if err := c.option.Check(text); err != nil {
				t.Errorf("%s: %q %v", c.option.Name, text, err)
			}
		}
		for _, text := range c.bad {
			if c.option.Check(text) == nil {
				t.Errorf("%s: %q passed", c.option.Name, text)
			}
		}
	}
}

func TestGetGivesTheValueOrTheDefault(t *testing.T) {
	tags := sdk.BoolOption("tags", true, "")
	if !tags.Get(nil) || tags.Get(sdk.Values{"tags": "fALSE"}) {
		t.Error("wrong value")
	}
}

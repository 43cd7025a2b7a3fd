package evaluate

import (
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
)

// foreignPercent of the gold words with tags that the model does not know mark another standard.
// The IPA dictionary's and UniDic's tags mostly spell like JUMAN's, but their punctuation alone passes this.
const foreignPercent = 3

// standardNotices says where a corpus does not follow the standard that a step makes or needs.
func standardNotices(steps []host.Step, c corpus, system []*sdk.Document) []string {
	var notices, noted []string
	for _, step := range steps {
		for _, spec := range slices.Concat(step.Makes, step.Needs) {
			at := slices.Index(names(c.layers), spec.Name)
			if at < 0 || slices.Contains(noted, spec.Name) {
				continue
			}
			var sign string
			if standard := c.layers[at].Standard; standard != "" && spec.Standard != "" {
				if standard != spec.Standard {
					sign = fmt.Sprintf("its %s follow %s, and the model's %s", spec.Name, standard, spec.Standard)
				}
			} else if spec.Name == "tokens" {
				// Most formats do not say their standard, so the tags must.
				if percent := foreignTags(spec, c.docs, system); percent >= foreignPercent {
					sign = fmt.Sprintf("%d%% of its words have a part of speech that the model does not give", percent)
				}
			}
			if sign != "" {
				noted = append(noted, spec.Name)
				notices = append(notices, fmt.Sprintf("the tag standard of %s is not that of step %s: %s; differences of convention count as mistakes", c.name, step.Name, sign))
			}
		}
	}
	return notices
}

// foreignTags returns the percentage of gold's words whose part of speech the model is not known to give.
func foreignTags(tokens sdk.LayerSpec, gold, system []*sdk.Document) int {
	known := map[string]bool{"": true}
	if tokens.Standard == juman.Standard {
		for _, pos := range juman.PartsOfSpeech() {
			known[pos] = true
		}
	} else {
		for _, doc := range system {
			for _, pos := range doc.Layer("tokens").Strings("pos") {
				known[pos] = true
			}
		}
	}
	if len(known) == 1 {
		return 0
	}
	foreign, words := 0, 0
	for _, doc := range gold {
		for _, pos := range doc.Layer("tokens").Strings("pos") {
			if words++; !known[pos] {
				foreign++
			}
		}
	}
	return 100 * foreign / max(words, 1)
}

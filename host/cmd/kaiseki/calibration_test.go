//go:build ci

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type scoredLink struct {
	Role       string
	Start, End int
	Score      float64
}

// A placedLink is a link less its score, with its document and its predicate.
type placedLink struct {
	doc, start, end int
	scoredLink
}

// linksOf returns the scores of the predicates' links in the output of a command.
func linksOf(t *testing.T, args ...string) map[placedLink]float64 {
	links := map[placedLink]float64{}
	for i, line := range slices.Collect(bytes.Lines(output(t, nil, "kaiseki", append(args, "--to", "jsonl")...))) {
		var doc struct {
			Predicates []struct {
				Start, End int
				Links      []scoredLink
			}
		}
		if err := json.Unmarshal(line, &doc); err != nil {
			t.Fatal(err)
		}
		for _, p := range doc.Predicates {
			for _, link := range p.Links {
				links[placedLink{i, p.Start, p.End, scoredLink{Role: link.Role, Start: link.Start, End: link.End}}] = link.Score
			}
		}
	}
	return links
}

// TestLinkScoresSayHowOftenLinksAreRight prints, with -v, the table on the card of drgm-plus.
func TestLinkScoresSayHowOftenLinksAreRight(t *testing.T) {
	dev := []string{"kwdlc/dev.knp.gz", "wac/dev.knp.gz"}
	gold := linksOf(t, append([]string{"convert"}, dev...)...)
	alone := filepath.Join(t.TempDir(), "given.yaml")
	if err := os.WriteFile(alone, []byte("steps: [{plugin: drgm-pas}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	given := linksOf(t, append([]string{"run", alone, "--set=drgm-pas.predicates=given"}, dev...)...)
	raw := linksOf(t, append([]string{"run", "pas"}, dev...)...)

	table, bounds := "\n| score | links, given | mean score | right | links, from raw text | mean score | right |\n|---|---|---|---|---|---|---|\n", []float64{0, .4, .5, .6, .7, .8, .9, .95, 1}
	for i, high := range bounds[1:] {
		table += fmt.Sprintf("| %.2f to %.2f |", bounds[i], high)
		for setting, links := range []map[placedLink]float64{given, raw} {
			var n, scores, right float64
			for link, score := range links {
				if bounds[i] < score && score <= high {
					n, scores = n+1, scores+score
					if _, ok := gold[link]; ok {
						right++
					}
				}
			}
			mean, share := scores/n, right/n
			table += fmt.Sprintf(" %.0f | %.2f | %.2f |", n, mean, share)
			// Three standard errors, and a little for the curve's shape.
			if setting == 0 && !(math.Abs(mean-share) <= 0.01+3*math.Sqrt(mean*(1-mean)/n)) {
				t.Errorf("of %.0f links with a mean score of %.2f, %.2f are right", n, mean, share)
			}
		}
		table += "\n"
	}
	t.Log(table)
}

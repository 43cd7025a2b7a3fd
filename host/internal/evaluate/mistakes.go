package evaluate

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/sdk/score"
)

// contextCharacters is how much of the text is shown on each side of a mistake.
const contextCharacters = 30

// WriteMistakes writes each mistake with its place and the text around it, in the order of the text.
func (r *Result) WriteMistakes(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, d := range r.documents {
		mistakes := joinOverlapping(score.Mistakes(d.gold, d.system, d.layers))
		slices.SortStableFunc(mistakes, func(a, b score.Mistake) int { return a.Start - b.Start })
		text, counted, start := d.gold.Text, 0, 0
		for _, m := range mistakes {
			start, counted = start+utf8.RuneCountInString(text[counted:m.Start]), m.Start
			fmt.Fprintf(out, "%s:%d-%d: %s\n  %s【%s】%s\n  gold:   %s\n  system: %s\n\n",
				oneLine(d.gold.ID), start, start+utf8.RuneCountInString(text[m.Start:m.End]), m.Metric,
				oneLine(tail(text[:m.Start])), oneLine(text[m.Start:m.End]), oneLine(head(text[m.End:])),
				oneLine(cmp.Or(m.Gold, "(none)")), oneLine(cmp.Or(m.System, "(none)")))
		}
	}
	return out.Flush()
}

// joinOverlapping makes one mistake of the spans that two sides cut differently: 頭痛 against 頭 | 痛.
func joinOverlapping(mistakes []score.Mistake) []score.Mistake {
	join := func(a, b string) string {
		if a == "" || b == "" {
			return a + b
		}
		return a + " | " + b
	}
	var joined []score.Mistake
	pieces := 0
	for _, m := range mistakes {
		n := len(joined) - 1
		if n < 0 || joined[n].Metric != m.Metric || m.Start >= joined[n].End || m.Start < joined[n].Start || pieces == contextCharacters {
			joined, pieces = append(joined, m), 1
			continue
		}
		last := &joined[n]
		last.End, last.Gold, last.System = max(last.End, m.End), join(last.Gold, m.Gold), join(last.System, m.System)
		pieces++
	}
	return joined
}

func head(s string) string {
	return fmt.Sprintf("%.*s", contextCharacters, s)
}

func tail(s string) string {
	start := len(s)
	for range contextCharacters {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}

func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

package cue

import (
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

func FuzzGrammar(f *testing.F) {
	f.Add("<x> = あ い\n[before]\nnegative: {a|}<x> \\ \n", "あ発熱(-)、咳:\nなし", 1, 2)
	f.Add("[sections]\nS: 訴え\n[within]\npast: S", "【訴え】\n## 痛み(", 9, 2)
	f.Fuzz(func(t *testing.T, rules, note string, start, length int) {
		g, err := New(strings.ToValidUTF8(rules, ""))
		if err != nil {
			return
		}
		var n text.Normalized
		n.Set(strings.ToValidUTF8(note, ""))
		var mentions []Mention
		for ; start >= 0 && length > 0 && length <= n.Len()-start; start += length + 1 {
			mentions = append(mentions, Mention{Start: start, End: start + length})
		}
		g.Read(&n, mentions)
		for _, m := range mentions {
			if m.CueStart > m.CueEnd || m.CueEnd > n.Len() || m.Subject == None || m.Time == None {
				t.Errorf("got %+v", m)
			}
		}
	})
}

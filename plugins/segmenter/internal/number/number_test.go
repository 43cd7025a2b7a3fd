package number

import (
	"strings"
	"testing"
)

func TestReadNumber(t *testing.T) {
	for number, want := range map[string]string{
		"0": "ぜろ", "10": "じゅう", "1,200": "せんにひゃく", "36.85": "さんじゅうろくてんはちご", "007": "ぜろぜろなな",
		"100000300": "いちおくさんびゃく", "50万": "ごじゅうまん", "三百六十": "さんびゃくろくじゅう", "二〇二五": "にせんにじゅうご", "1.5億": "いちてんごおく",
		"1a": "", ".": "", "1,": "",
	} {
		var got strings.Builder
		if ok := Read(&got, []rune(number)); got.String() != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v, want %q", number, got.String(), ok, want)
		}
	}
}

package juman

import (
	"strings"
	"testing"
)

func TestNormalNoteHasTheReadingOfTheDictionaryForm(t *testing.T) {
	for word, want := range map[string]string{
		"りんご りんご りんご 林檎": "林檎/りんご", "飲んで 飲む のんで 飲む": "飲む/のむ", "した する した する": "する/する",
		"来ない 来る こない 来る": "来る/くる", "出来た 出来る できた 出来る": "出来る/できる", "飲ん 飲む ノン 飲む": "飲む", "ﾊﾟﾝ パン ぱん パン": "パン/ぱん",
	} {
		f := strings.Fields(word)
		if got := string(AppendNormalNote(nil, f[0], f[1], f[2], f[3])); got != "代表表記:"+want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}

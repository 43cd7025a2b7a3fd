package number

import (
	"strings"
	"testing"
)

func TestCountersChangeSounds(t *testing.T) {
	for counter, readings := range map[string]string{
		"本":  "いっぽん にほん さんぼん よんほん ごほん ろっぽん ななほん はっぽん きゅうほん じゅっぽん ひゃっぽん せんぼん なんぼん",
		"分":  "いっぷん にふん さんぷん よんぷん ごふん ろっぷん ななふん はっぷん きゅうふん じゅっぷん ひゃっぷん せんぷん なんぷん",
		"階":  "いっかい にかい さんがい よんかい ごかい ろっかい ななかい はっかい きゅうかい じゅっかい ひゃっかい せんがい なんがい",
		"冊":  "いっさつ にさつ さんさつ よんさつ ごさつ ろくさつ ななさつ はっさつ きゅうさつ じゅっさつ ひゃくさつ せんさつ なんさつ",
		"人":  "ひとり ふたり さんにん よにん ごにん ろくにん ななにん はちにん きゅうにん じゅうにん ひゃくにん せんにん なんにん",
		"日":  "いちにち ふつか みっか よっか いつか むいか なのか ようか ここのか とおか ひゃくにち せんにち なんにち",
		"時":  "いちじ にじ さんじ よじ ごじ ろくじ しちじ はちじ くじ じゅうじ",
		"月":  "いちがつ にがつ さんがつ しがつ ごがつ ろくがつ しちがつ はちがつ くがつ じゅうがつ",
		"つ":  "ひとつ ふたつ みっつ よっつ いつつ むっつ ななつ やっつ ここのつ",
		"箱":  "ひとはこ ふたはこ さんぱこ",
		"キロ": "いちきろ にきろ さんきろ よんきろ ごきろ ろっきろ ななきろ はちきろ きゅうきろ じゅっきろ ひゃっきろ",
		"年間": "いちねんかん にねんかん さんねんかん よねんかん",
	} {
		for i, want := range strings.Fields(readings) {
			number := strings.Fields("1 二 3 四 5 6 七 8 9 10 百 1,000 何")[i]
			if a, b := (Phrase{Number: []rune(number), Counter: []rune(counter)}).Read(); a+b != want {
				t.Errorf("%s%s: got %s %s, want %s", number, counter, a, b, want)
			}
		}
	}
}

func TestReadingsThatDependOnTheContext(t *testing.T) {
	for parts, want := range map[string]string{
		"4月|1|日|": "ついたち", "|24|日|": "にじゅうよっか", "|19|日|": "じゅうくにち", "|20|歳|": "はたち", "|21|人|": "にじゅういちにん", "|2|人|前": "ににん",
		"|3|分|の2": "さんぶん", "37度|5|分|": "ごぶ", "|0|時|": "れいじ", "|1.5|倍|": "いってんごばい", "|数十|回|": "すうじゅっかい", "|1000万|円|": "いっせんまんえん",
		"|3|猫|": "さん", "|5万分の1||": "ごまんぶんのいち",
	} {
		p := strings.Split(parts, "|")
		if a, b := (Phrase{Before: []rune(p[0]), Number: []rune(p[1]), Counter: []rune(p[2]), After: []rune(p[3])}).Read(); a+b != want {
			t.Errorf("%s: got %s %s, want %s", parts, a, b, want)
		}
	}
	if a, b := (Phrase{Number: []rune("1"), Counter: []rune("反"), Reading: "たん"}).Read(); a+b != "いったん" {
		t.Errorf("a counter that only the model knows: got %s %s", a, b)
	}
}

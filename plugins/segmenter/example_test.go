package segmenter_test

import (
	"fmt"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/fast"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/neural"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/unidic"
)

func ExampleWords() {
	fmt.Println(segmenter.Words("薬を飲んだ。"), fast.Words("薬を飲んだ。"), neural.Words("薬を飲んだ。"), unidic.Words("薬を飲んだ。"))
	fmt.Printf("%q\n", segmenter.Words("猫と\xe7犬"))
	// Output:
	// [薬 を 飲んだ 。] [薬 を 飲んだ 。] [薬 を 飲んだ 。] [薬 を 飲ん だ 。]
	// ["猫" "と" "\xe7" "犬"]
}

func ExampleTokens() {
	for token := range segmenter.Tokens("りんごを食べた").All() {
		fmt.Println(token.Text(), token.String("pos"), token.String("normal"))
	}
	// Output:
	// りんご 名詞 林檎
	// を 助詞 を
	// 食べた 動詞 食べる
}

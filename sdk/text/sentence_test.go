package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	// A bar marks each end of a sentence but the last.
	for kind, cases := range map[string][]string{
		"plain": {"雨だ。|傘を買った。", "ｱﾒﾀﾞ｡|ｶｻ｡", "雨だ。| 　傘だ", "\r\n雨が降った。|\r\n\r\n  傘を買った|\r\n帰った。\r\n", "雨|\u2028傘"},
		"quotations": {
			"母は「もう遅い。早く寝なさい。」と言った。|私は電気を消した。", "会費（税込み。返金はしない。）を払った。|帰った。",
			"彼は「母が『寝ろ。早く。』と言う。困る。」と話した。|笑った。", "「おはよう。」|「やあ。」|二人は歩いた。", "「行く。」と言った。",
			"雨だ。|（傘はない。）|家に帰った。", "薬（朝に飲む。）3錠を出した。", "値(高い。再検）を見た。|帰った。",
			"彼は\"遅い。寝ろ。\"と言った。|寝た。", "彼は“遅い。寝ろ。”と言った。|寝た。", "「痛い！」。|次だ。", "【注意。重要。】を読む。",
		},
		"unbalanced": {
			"駅前（北口で待ち合わせた。|雨が降ってきた。|傘を買った。", "1）受付に行く。|2）番号札を取る。|3）椅子で待つ。",
			"「雨だ。|傘だ。|\n帰ろう。」|歩いた。", "彼は「駅（北口だ。急げ」と言った。|走った。", "5\"の板だ。|切った。",
		},
		"numbers": {"1回3.5mgを内服した。|体温は36.8度だった。", "2024.1.5に入院した。", "値は.5だった。", "第1.2.3版を使う。"},
		"periods": {
			"本稿では，手法を提案する．|実験の結果，精度は９１．５％に達した．", "提案する．|2つ目を示す．", "提案する.| 次に示す.", "提案する.|次に示す.",
			"精度は91.5％．|次に示す．", "用いたのはBERT．|次に示す．", "示した（図1）．|CTを撮った．", "It rained.| We left.", "Dr. Smith came.| He left.",
			"研究のR.D.メモを置いた。", "Ｄｒ．田中に聞いた．|帰った．", "資料.pdfを開く。", "E. coliを検出した。", "Fig. 1に示す．", "ええと...そうです。",
		},
		"URLs": {
			"詳細は https://example.com/a.html?id=3&q=1 を見てください。|質問は明日。", "https://example.com/猫?q=1を見る。|次だ。",
			"www.example.com/?a=1を見る。", "a.b@example.co.jpに送る。|次だ。", "https://example.com/#!/aだ！|次だ。",
		},
		"lists": {"1. 手を洗う|\n2. 薬を飲む", "１．手を洗う。|２．薬を飲む。", "手順: 1. 洗う 2. 飲む", "1.2. 方法", "a. 洗う", "II. 方法", "Ⅱ．方法", "一．方法", "#1. 肺炎"},
		"runs of marks": {
			"本当ですか！？|信じられません！！|すぐ行きます。", "そうか。。。|帰る。", "本当!?|うそ!", "えっ‼\uFE0F|うそ。", "まだです……。|次だ。",
			"本当？と聞いた。", "肺炎？の疑い。", "本当？|とても嬉しい。", "行く？|はい。", "やった！って言った。",
		},
	} {
		for _, c := range cases {
			s := strings.ReplaceAll(c, "|", "")
			var got, want []string
			for _, r := range AppendSentences(nil, s) {
				got = append(got, s[r.Start:r.End])
			}
			for sentence := range strings.SplitSeq(c, "|") {
				want = append(want, strings.TrimSpace(sentence))
			}
			if strings.Join(got, "|") != strings.Join(want, "|") {
				t.Errorf("%s: got %q, want %q", kind, got, want)
			}
		}
	}
}

func checkSentences(t *testing.T, s string) {
	edges, at := clusterEdges(s), 0
	for _, r := range AppendSentences(nil, s) {
		if r.Start < at || r.End <= r.Start || !isBlank(s[at:r.Start]) || !edges[r.Start] || !edges[r.End] ||
			isBlank(firstCluster(s[r.Start:])) || strings.ContainsFunc(s[r.Start:r.End], isLineBreak) {
			t.Fatalf("%+q: sentence %v after byte %d", s, r, at)
		}
		at = r.End
	}
	if !isBlank(s[at:]) {
		t.Fatalf("%+q: covered up to %d", s, at)
	}
}

func TestSentencesCoverRandomText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	for range 50000 {
		checkSentences(t, string(randomText(random, awkward, 12)))
	}
}

func FuzzSentences(f *testing.F) {
	f.Add(sample)
	f.Add(string(awkward))
	f.Fuzz(func(t *testing.T, s string) { checkSentences(t, strings.ToValidUTF8(s, "")) })
}

func BenchmarkSentences(b *testing.B) {
	for _, unit := range []string{sample, "（「", "」", "1.", "。」", "a://", "! "} {
		s := strings.Repeat(unit, 10000)
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for b.Loop() {
				AppendSentences(nil, s)
			}
		})
	}
}

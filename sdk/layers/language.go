package layers

import "github.com/kaiseki-nlp/kaiseki/sdk"

// Sentences is the schema of the layer "sentences".
var Sentences = &sdk.Schema{
	Kind:   sdk.Partition,
	Titles: titles{"ja": {"sentences": "文"}, "en": {"sentences": "Sentences"}},
}

// Tokens is the schema of the layer "tokens". Content words count, by the tags of JUMAN, UniDic and IPADIC.
var Tokens = &sdk.Schema{
	Kind:    sdk.Partition,
	Label:   "pos",
	Columns: []string{"pos", "subpos", "ctype", "cform", "lemma", "reading"},
	Count: sdk.Counting{
		By:     []string{"normal", "lemma", sdk.Words},
		Where:  values{"pos": {"名詞", "動詞", "形容詞", "形状詞", "副詞", "未定義語"}},
		Unless: values{"subpos": {"数詞", "形式名詞", "副詞的名詞", "非自立可能", "助動詞語幹", "非自立", "数", "接尾", "代名詞"}},
	},
	Titles: tokenTitles,
}

// ParsedTokens is the schema of the layer "tokens" once each word links to its head, as in Universal Dependencies.
var ParsedTokens = &sdk.Schema{
	Kind:    sdk.Tree,
	Label:   "deprel",
	Targets: map[string]string{"head": "tokens"},
	Count: sdk.Counting{
		By:    Tokens.Count.By,
		Where: values{"upos": {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}},
	},
	Titles: tokenTitles,
}

var tokenTitles = titles{
	"ja": {
		"tokens": "単語", "pos": "品詞", "subpos": "品詞細分類", "ctype": "活用型", "cform": "活用形", "lemma": "原形",
		"reading": "読み", "normal": "代表表記", "head": "係り先", "deprel": "係り受けの種類",
	},
	"en": {"tokens": "Words"},
}

// Phrases is the schema of the layer "phrases": bunsetsu and their dependencies.
var Phrases = &sdk.Schema{
	Kind:    sdk.Tree,
	Label:   "relation",
	Targets: map[string]string{"head": "phrases"},
	Titles: titles{
		"ja": {"phrases": "句", "relation": "係り受けの種類", "head": "係り先"},
		"en": {"phrases": "Phrases"},
	},
}

// Predicates is the schema of the layer "predicates".
var Predicates = &sdk.Schema{
	Kind:    sdk.Frames,
	Columns: []string{"ga", "wo", "ni"},
	Values: values{
		"implied_ga": {"writer", "reader", "someone"},
		"voice":      {"active", "passive", "causative", "causative-passive"},
		"modality":   {"fact", "possible", "question", "condition", "wish", "request", "obligation", "hearsay"},
	},
	Targets: map[string]string{
		"ga": "tokens", "wo": "tokens", "ni": "tokens", "de": "tokens", "to": "tokens", "kara": "tokens",
		"made": "tokens", "he": "tokens", "yori": "tokens", "time": "tokens", "niyotte": "tokens",
	},
	Open:  []string{"implied_ga"},
	Count: sdk.Counting{By: []string{"lemma", sdk.Words}, Beside: []string{"negated"}},
	Titles: titles{
		"ja": {
			"predicates": "述語", "lemma": "原形", "negated": "否定", "voice": "態", "modality": "モダリティ", "implied_ga": "省略されたガ",
			"ga": "ガ", "wo": "ヲ", "ni": "ニ", "de": "デ", "to": "ト", "kara": "カラ", "made": "マデ", "he": "ヘ", "yori": "ヨリ",
			"time": "時間", "niyotte": "ニヨッテ",
			"implied_ga=writer": "書き手", "implied_ga=reader": "読み手", "implied_ga=someone": "不特定の人",
			"voice=active": "能動", "voice=passive": "受身", "voice=causative": "使役", "voice=causative-passive": "使役受身",
			"modality=fact": "事実", "modality=possible": "可能性", "modality=question": "疑問", "modality=condition": "条件",
			"modality=wish": "願望", "modality=request": "依頼", "modality=obligation": "義務", "modality=hearsay": "伝聞",
		},
		"en": {"predicates": "Predicates", "implied_ga": "implied ga"},
	},
}

// Entities is the schema of the layer "entities". Its labels are the model's.
var Entities = &sdk.Schema{
	Label:    "label",
	Evidence: []string{"score"},
	Count:    sdk.Counting{By: []string{sdk.Words}, Beside: []string{"label"}},
	Titles: titles{
		"ja": {"entities": "固有表現", "label": "種類", "state": "状態", "score": "確率"},
		"en": {"entities": "Entities"},
	},
}

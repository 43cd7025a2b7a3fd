package layers

import "github.com/kaiseki-nlp/kaiseki/sdk"

// Findings is the schema of the layer "findings". Those count that the patient has now.
var Findings = &sdk.Schema{
	Label: "certainty",
	Values: values{
		"certainty": {"positive", "negative", "suspected", "general"},
		"subject":   {"patient", "family", "other"},
		"time":      {"present", "past"},
	},
	Synonyms: values{
		"certainty=positive": {"P", "+", "有", "陽性"}, "certainty=negative": {"N", "無", "陰性"}, "certainty=suspected": {"suspicious"},
	},
	Primary: true,
	Columns: []string{"certainty", "subject", "time", "section", "cue", "score", "name", "icd10", "standard_name", "match"},
	Parts: []sdk.Part{
		{One: "name", Each: "names"}, {One: "icd10", Each: "icd10s"}, {One: "standard_name", Each: "standard_names"},
		{One: "match", Each: "matches"}, {One: "concepts", Each: "name_concepts"},
	},
	Evidence: []string{"score", "cue", "section", "match", "matches", "name_concepts"},
	Codes:    []string{"icd10", "icd10s"},
	Count: sdk.Counting{
		By:    []string{"concepts", "standard_names", "standard_name", "names", sdk.Words},
		Where: values{"certainty": {"positive"}, "subject": {"patient"}, "time": {"present"}},
	},
	Titles: titles{
		"ja": {
			"findings": "所見", "certainty": "有無", "subject": "誰の所見", "time": "時期", "score": "確率", "cue": "手がかり",
			"section": "見出し", "names": "名称", "concepts": "概念", "when": "日時の表現", "icd10": "ICD-10", "standard_name": "標準病名",
			"icd10s": "各名称の ICD-10", "standard_names": "各名称の標準病名", "matches": "各名称の照合", "name_concepts": "各名称の概念",
			"match": "照合", "match=approximate": "近い語から推定", "match=builtin": "内蔵の表", "match=exact": "一致",
			"match=spelling": "表記の違い", "match=synonym": "言い換え", "match=modifier": "修飾語を除いて一致", "match=concepts": "利用者の表", "match=corrected": "修正から学習",
			"certainty=positive": "あり", "certainty=negative": "なし", "certainty=suspected": "疑い", "certainty=general": "一般",
			"subject=patient": "本人", "subject=family": "家族", "subject=other": "本人以外", "time=present": "現在", "time=past": "過去",
			sdk.TitleSubjects: "患者", sdk.TitleCaution: "自動の解析には誤りがあります。医療機器ではありません。",
		},
		"en": {
			"findings": "Findings", "icd10": "ICD-10", "standard_name": "standard name",
			"certainty=positive": "present", "certainty=negative": "absent", "subject=other": "someone else", "time=present": "now",
			sdk.TitleSubjects: "Patients", sdk.TitleCaution: "Automatic analysis makes mistakes. This is no medical device.",
		},
	},
}

// Drugs is the schema of the layer "drugs".
var Drugs = &sdk.Schema{
	Label:    "status",
	Values:   values{"status": {"given", "stopped", "planned", "other"}},
	Evidence: []string{"score"},
	Targets:  map[string]string{"reaction": "findings", "indication": "findings"},
	Count:    sdk.Counting{By: []string{"generic", sdk.Words}},
	Titles: titles{
		"ja": {
			"drugs": "薬剤", "generic": "成分", "status": "状況", "dose": "用量", "class": "薬効分類", "score": "確率",
			"reaction": "副作用", "indication": "適応",
			"status=given": "使用", "status=stopped": "中止", "status=planned": "予定", "status=other": "その他",
			sdk.TitleSubjects: "患者", sdk.TitleCaution: "副作用と適応は記録にそう書かれているという意味で、因果関係の証明ではありません。",
		},
		"en": {
			"drugs": "Drugs", "generic": "ingredients",
			sdk.TitleSubjects: "Patients", sdk.TitleCaution: "A link is what the note says, and no proof of a cause.",
		},
	},
}

// Measurements is the schema of the layer "measurements". A value that is a finding by itself counts with the findings.
var Measurements = &sdk.Schema{
	Label: "name",
	Count: sdk.Counting{With: "findings"},
	Titles: titles{
		"ja": {
			"measurements": "測定値", "name": "項目", "value": "値", "unit": "単位", "concepts": "概念",
			"name=temperature": "体温", "name=pulse": "脈拍", "name=systolic": "収縮期血圧", "name=diastolic": "拡張期血圧",
			"name=spo2": "SpO2", "name=respiration": "呼吸数", "name=glucose": "血糖", "name=pain_scale": "痛みの強さ",
			"name=weight": "体重", "name=height": "身長", sdk.TitleSubjects: "患者",
		},
		"en": {"measurements": "Measurements", "name=spo2": "SpO2", "name=pain_scale": "pain scale", sdk.TitleSubjects: "Patients"},
	},
}

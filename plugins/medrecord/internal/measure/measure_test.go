package measure

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
)

func found(text string) string {
	var n note.Note
	n.Set(text)
	var all []string
	for _, m := range Find(&n) {
		all = append(all, fmt.Sprint(m.Name, " ", m.Value, m.Unit))
	}
	return strings.Join(all, ", ")
}

func TestMeasurementsAreReadHoweverTheyAreTyped(t *testing.T) {
	for text, want := range map[string]string{
		"T36.5 P70,120/80 R18":  "temperature 36.5℃, pulse 70/min, systolic 120mmHg, diastolic 80mmHg, respiration 18/min",
		"ｋｔ３８．２度　ｓｐｏ２９５％":       "temperature 38.2℃, spo2 95%",
		"BP118/64mmHgP72回/分":    "systolic 118mmHg, diastolic 64mmHg, pulse 72/min",
		"BP126-70mmhg":          "systolic 126mmHg, diastolic 70mmHg",
		"血圧162/79→133/67":       "systolic 162mmHg, diastolic 79mmHg, systolic 133mmHg, diastolic 67mmHg",
		"血圧120~130台/70台":        "systolic 120mmHg, systolic 130mmHg, diastolic 70mmHg",
		"昨夜は39度2分まで上がった。":       "temperature 39.2℃",
		"37,8℃あり":               "temperature 37.8℃",
		"KT37,6 P80":            "temperature 37.6℃, pulse 80/min",
		"血圧は上が150で下が90":         "systolic 150mmHg, diastolic 90mmHg",
		"血圧 上128 下76":           "systolic 128mmHg, diastolic 76mmHg",
		"血圧低下は80台まで。":           "systolic 80mmHg",
		"夕方から38.4の発熱":           "temperature 38.4℃",
		"【体温】\n36.4\n【脈拍】\n68":  "temperature 36.4℃, pulse 68/min",
		"| 体温 | 37.2 |":         "temperature 37.2℃",
		"SpO2は酸素2Lで96%、歩くと89%。": "spo2 96%, spo2 89%",
		"血糖を測ると58で、再検は102。":     "glucose 58mg/dL, glucose 102mg/dL",
		"BS 210mg":               "glucose 210mg/dL",
		"NRS7/10点から、内服後は2。":      "pain_scale 7, pain_scale 2",
		"腰痛は6/10。":               "pain_scale 6",
		"身長158cm 体重52.4kg":       "height 158cm, weight 52.4kg",
		"BW 5400g":               "weight 5.4kg",
		"Na138 K 4.1mEq/L Cl102": "Na 138mEq/L, K 4.1mEq/L, Cl 102mEq/L",
		"血小板3.2万、白血球 4.5×10³/μL": "Plt 32000, WBC 4.5×10³/μL",
		"ＨｂＡ１ｃ：７．５％、Hb 11.0g/dl、Cre0.8": "HbA1c 7.5%, Hb 11g/dL, Cr 0.8mg/dL",
	} {
		if got := found(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOtherNumbersAreNoMeasurements(t *testing.T) {
	for _, text := range []string{
		"38.0℃を超えたら報告する。", "血糖70未満でブドウ糖。", "SpO2 90~94%を目標とする。", "目標血圧130/80", "sBP>180で連絡", "39℃になったら使う。",
		"室温は35℃だった。", "40℃のお湯で足浴。", "ギャッジアップ40度。", "膝の屈曲は40度。", "頭側を35度挙上。",
		"2025/1/3", "R7.1.3 入院", "R6/4/1", "12/10に退院。", "頭痛は3/10から続く。", "主食8/10", "## P\n30分後に再検する。", "P 20分ごとに訪室",
		"HDS-R 22点", "ヒューマリンR8単位", "K2シロップ", "Hr 200ml", "Th12の圧迫骨折", "熱が3日続いた。", "血糖は4回測る。",
		"体重が3kg減った。", "体重+1.2kg", "胎児心拍140回/分", "母も38.5℃の熱がある。", "血圧の薬は40mg。",
	} {
		if got := found(text); got != "" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func FuzzMeasurementsLieInOrder(f *testing.F) {
	f.Add("BT38.6℃、P104、BP152/88→1,2万-㎎ 39度2分")
	f.Fuzz(func(t *testing.T, text string) {
		var n note.Note
		n.Set(strings.ToValidUTF8(text, ""))
		end := 0
		for _, m := range Find(&n) {
			if m.Start < end || m.End <= m.Start {
				t.Fatalf("%v comes after %d", m, end)
			}
			end = m.End
		}
	})
}

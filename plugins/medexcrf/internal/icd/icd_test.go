package icd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
)

const sample = `発熱,R509,発熱
誤嚥性肺炎,J690,誤嚥性肺炎
肺炎,J189,肺炎
胃癌,C169,胃癌
頸部痛,M542,頸部痛
高血圧症,I10,高血圧症
心不全,I509,心不全
アナフィラキシー,T782,アナフィラキシー
食欲不振,R630,食欲不振
異常,-1,-1
`

func read(t testing.TB, content, encoding string) (*Dictionary, error) {
	path := filepath.Join(t.TempDir(), "names.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, encoding, func(string) {})
}

func TestLookup(t *testing.T) {
	d, err := read(t, sample, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, term, code, match string }{
		{"発熱", "", "R509", "exact"},
		{"胃がん", "", "C169", "spelling"},
		{"頚部痛", "", "M542", "spelling"},
		{"ｱﾅﾌｨﾗｷｼｰ", "", "T782", "spelling"},
		{"誤えん性肺炎", "", "J690", "spelling"},
		{"軽度の右肺炎", "", "J189", "modifier"},
		{"食欲がない", "食欲不振", "R630", "synonym"},
		{"高血圧", "", "I10", "approximate"},
		{"アナフィラキシ", "", "T782", "approximate"},
		// A wrong code is worse than none.
		{"肺癌", "", "", ""},
		{"腎不全", "", "", ""},
		{"異常", "", "", ""},
	} {
		if got := d.Lookup(c.name, c.term); got.Code != c.code || got.Match != c.match {
			t.Errorf("%s: got %v, want %q by %q", c.name, got, c.code, c.match)
		}
	}
}

func TestDictionariesAsDistributed(t *testing.T) {
	receipt, err := japanese.ShiftJIS.NewEncoder().String(
		`"0","B","0000999","0000999","3","＊＊未コード化傷病名＊＊","","","","","","","","","","",""` + "\r\n" +
			`"0","B","1234567","1234567","2","肺炎","2","肺炎","4","ハイエン","","1","","","","J189",""` + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ content, encoding string }{
		"plain":          {sample, ""},
		"MANBYO":         {"\ufeff出現形,出現形よみ,ICDコード,標準病名,信頼度LEVEL\r\n肺炎,はいえん,J189,肺炎,S\r\n", ""},
		"receipt master": {receipt, "cp932"},
		"typed":          {"院内の辞書\n\nSurface\tICD-10\tName\n 肺炎 \tｊ189\t\n", ""},
	} {
		d, err := read(t, c.content, c.encoding)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got, want := d.Lookup("肺炎", ""), (Result{Code: "J189", Name: "肺炎", Match: "exact"}); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestBadDictionariesAreNamedByLine(t *testing.T) {
	for content, want := range map[string]string{
		"肺炎,J189\n発熱,高い\n": "names.csv:2: column 2 holds no ICD-10 code",
		"肺炎,J189\n,R509\n": "names.csv:2: column 1 holds no name",
		"肺炎\n発熱\n":         "found no name with an ICD-10 code",
	} {
		if _, err := read(t, content, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample, "右肺炎の疑い")
	f.Add("出現形\tICDコード\n咳\tR05;R06\n", "せき(")
	f.Fuzz(func(t *testing.T, content, name string) {
		if d, err := read(t, content, ""); err == nil {
			if got := d.Lookup(strings.ToValidUTF8(name, ""), ""); (got.Code == "") != (got.Match == "") {
				t.Errorf("got %v", got)
			}
		}
	})
}

func TestEveryColumnOfNamesIsRead(t *testing.T) {
	for _, header := range []string{"病名,ICD10,標準病名", "傷病名,ICD-10,標準病名", "略語,ICD10,病名", "院内での呼び方,ICDコード,標準病名", "name,code,standard name"} {
		d, err := read(t, header+"\nエーエフ,I489,心房細動\n", "")
		if err != nil {
			t.Fatalf("%s: %v", header, err)
		}
		if got := d.Lookup("エーエフ", ""); got.Code != "I489" || got.Name != "心房細動" {
			t.Errorf("%s: got %v", header, got)
		}
	}
	d, err := read(t, "No,標準病名,略語,別名,ICD10\n1,心房細動,エーエフ,絶対性不整脈,I489\n", "")
	if err != nil || d.Lookup("エーエフ", "").Name != "心房細動" || d.Lookup("絶対性不整脈", "").Code != "I489" || d.Has("1") {
		t.Errorf("two columns of surfaces gave %v", err)
	}
}

func TestTheMarkForNoCodeIsNoName(t *testing.T) {
	d, err := read(t, "痛み,R529,疼痛，−１\nうずき,R529,−１\nいたみ,R529,nan\n激痛,R529,－１，疼痛，急性疼痛\n", "")
	if err != nil {
		t.Fatal(err)
	}
	for surface, want := range map[string]string{"痛み": "疼痛", "うずき": "うずき", "いたみ": "いたみ", "激痛": "疼痛，急性疼痛"} {
		if got := d.Lookup(surface, "").Name; got != want {
			t.Errorf("%s: got %s, want %s", surface, got, want)
		}
	}
}

func TestEverySheetIsReadOrNamed(t *testing.T) {
	var warnings []string
	d, err := Read("testdata/sheets.xlsx", "", func(message string) { warnings = append(warnings, message) })
	if err != nil {
		t.Fatal(err)
	}
	if !d.Has("熱発") || !d.Has("エーエフ") || len(warnings) != 2 || !strings.Contains(warnings[0], `"凡例"`) || !strings.Contains(warnings[1], `"旧版"`) {
		t.Errorf("got %v with the warnings %q", d.entries, warnings)
	}
}

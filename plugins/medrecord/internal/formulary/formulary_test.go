package formulary

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestIngredientsLoseTheirSaltsButMineralsStayWhole(t *testing.T) {
	for written, want := range map[string]string{
		"ロキソプロフェンナトリウム水和物":          "ロキソプロフェン",
		"カンデサルタンシレキセチル・アムロジピンベシル酸塩": "カンデサルタン/アムロジピン",
		"セフカペン ピボキシル塩酸塩水和物":         "セフカペン",
		"ベタメタゾン酪酸エステルプロピオン酸エステル":    "ベタメタゾン",
		"リツキシマブ(遺伝子組換え)[リツキシマブ後続1]": "リツキシマブ",
		"バルプロ酸ナトリウム":                "バルプロ酸",
		"クエン酸第一鉄ナトリウム":              "クエン酸第一鉄",
		"塩酸ペンタゾシン":                  "ペンタゾシン",
		"L-カルボシステイン":                "カルボシステイン",
		"芍薬甘草湯エキス":                  "芍薬甘草湯",
		"酸化マグネシウム":                  "酸化マグネシウム",
		"沈降炭酸カルシウム":                 "炭酸カルシウム",
		"L-アスパラギン酸カリウム":             "アスパラギン酸カリウム",
		"硝酸イソソルビド":                  "硝酸イソソルビド",
	} {
		if got := strings.Join(Ingredients(written), "/"); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestProductsGoByTheirShortNames(t *testing.T) {
	for product, want := range map[string][]string{
		"ガスターD錠20mg":          {"ガスターD", "ガスター"},
		"アデホスコーワ顆粒10%":        {"アデホスコーワ", "アデホス"},
		"5%ブドウ糖注射液「甲」":        {"ブドウ糖"},
		"注射用エフオーワイ100":        {"エフオーワイ"},
		"インスリン グラルギンBS注ミリオペン": {"インスリン グラルギンBS", "インスリン グラルギン"},
	} {
		if got := shortNames(product); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", product, got, want)
		}
	}
}

func TestASharedNameStandsForTheNearestProduct(t *testing.T) {
	f, err := New(Entries([]Product{
		{Name: "アオゾラ-VG軟膏", Ingredients: "アルファ・ベータ"}, {Name: "アオゾラ-VGクリーム", Ingredients: "アルファ・ベータ"},
		{Name: "アオゾラ錠0.5mg", Ingredients: "アルファ塩酸塩", Code: "2454002F1183"},
	}), nil)
	if err != nil {
		t.Fatal(err)
	}
	if e, _ := f.lookup("アオゾラ"); !slices.Equal(e.Generic, []string{"アルファ"}) || e.Class != "副腎ホルモン剤" {
		t.Errorf("the brand is %v", e)
	}
	if e, _ := f.lookup("アオゾラvg"); len(e.Generic) != 2 {
		t.Errorf("the ointment is %v", e)
	}
}

func TestAFormularyAsPeopleKeepIt(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{
		{"薬品名", "略称", "一般名"}, {"アオ錠5mg", "AO", "アルファ"}, {"アオ散"}, {"ミドリ錠1mg", "MD"}, {"アカ錠", nil, "#N/A"}, {nil, nil, "ベータ"},
	} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "a.xlsx")
	if err := errors.Join(book.MergeCell("Sheet1", "C2", "C3"), book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	products, _, err := Read(path, "")
	var got []string
	for _, p := range products {
		got = append(got, p.Name+"="+p.Ingredients)
	}
	if want := "アオ錠5mg=アルファ AO=アルファ アオ散=アルファ ミドリ錠1mg= MD=ミドリ アカ錠= ベータ=ベータ"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

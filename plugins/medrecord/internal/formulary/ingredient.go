package formulary

import (
	"regexp"
	"slices"
	"strings"
)

const acids = `塩|二塩|一?硫|硝|酢|酒石|乳|臭化水素|安息香|吉草|酪|リン|クエン|コハク|リンゴ|シュウ|フマル|マレイン|ベシル|メシル|トシル|パモ|グルコン|タンニン|サリチル|` +
	`メタンスルホン|エタンスルホン|ヒベンズ|フェンジゾ|テオクル|キシナホ|ラクトビオン|ステアリン|パルミチン|アジピン|ナパジシル|エジシル|カンシル|イセチオン|トリフェニル酢|` +
	`プロピオン|ジプロピオン|フランカルボン|デカン|オクタン|エナント|カプロン|ピバル|エチルコハク|ヘミフマル|ヘミコハク|ジフマル|マロン|ラウリル硫`

var (
	remark = regexp.MustCompile(`\[[^\]]*\]|\([^)]*\)|「[^」]*」|〔[^〕]*〕|<[^>]*>|【[^】]*】`)
	// A salt, an ester or a hydrate is the same medicine to those who give it.
	salt = regexp.MustCompile(` ?(?:(?:ヘミペンタ|[一二三四五七])?水和物|(?:エタノール|アセトン|ジメチルスルホキシド)付加物|(?:` + acids + `)酸(?:塩|エステル|水素塩)|臭化物|塩化物|` +
		`シレキセチル|メドキソミル|ピボキシル|プロキセチル|アキセチル|エテキシラート|アルファデクス|ベータデクス|L-プロリン|L-リシン|プロピレングリコール|メグルミン|オラミン| フマル酸|エキス)$`)
	metal = regexp.MustCompile(`二?(?:ナトリウム|カリウム|カルシウム|マグネシウム|Na|Ca|K)$`)
	// In a mineral, the metal is the medicine.
	mineral = regexp.MustCompile(`(?:化|水素|(?:炭|硫|硝|酢|乳|塩素|^リン|^クエン|^グルコン|アスパラギン|ケイ|セレン|マンガン|スチレンスルホン|安息香)酸)$`)
	grade   = regexp.MustCompile(`^(?:精製|無水|白色|黄色|親水|濃)([ァ-ヶ])|^(?:沈降|[dlDL]{1,2}-)`)
	// An older name has the salt's acid first.
	acidFirst = regexp.MustCompile(`^(?:塩|リン|コハク|メシル|マレイン|フマル)酸([ァ-ヶー]{4,})$`)
	and       = regexp.MustCompile(`[・/、,+;]`)
)

// Ingredients returns the ingredients in a list's wording of them, which is in normal form, each without its salt.
func Ingredients(written string) []string {
	var names []string
	for _, name := range and.Split(remark.ReplaceAllString(written, ""), -1) {
		if name = withoutSalt(strings.TrimSpace(name)); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func withoutSalt(name string) string {
	for {
		bare := salt.ReplaceAllString(name, "")
		if rest := metal.ReplaceAllString(bare, ""); !mineral.MatchString(rest) && rest != "" {
			bare = rest
		}
		if bare = grade.ReplaceAllString(bare, "$1"); !metal.MatchString(bare) {
			bare = acidFirst.ReplaceAllString(bare, "$1")
		}
		if bare == name || bare == "" {
			return name
		}
		name = bare
	}
}

// Forms are the words for a dosage form, as a pattern. One ends the name of a product.
const Forms = `配合|錠|カプセル|顆粒|細粒|ドライシロップ|シロップ|内用|内服[液ゼ]|経口|懸濁|散|原末|末|エキス|注|静注|筋注|皮下|皮内|点滴|輸液|点眼|点鼻|点耳|眼軟膏|軟膏|油性|` +
	`クリーム|ローション|テープ|パップ|パッチ|ゼリー|スプレー|ソフト|スチック|フォーム|トローチ|エアゾール|エアー|ディスカス|エリプタ|タービュヘイラー|レスピマット|` +
	`シリンジ|キット|バッグ|フィルム|チュアブル|サポ|ミリオペン|フレックスタッチ|フレックスペン|ソロスター|坐剤|坐薬|座薬|浣腸|吸入|貼付|外用|徐放|腸溶|口腔|舌下|` +
	`粒状|糖衣|水性|分包|小児用|含嗽|うがい|消毒|腟|膣|ゲル|液`

var (
	strength   = regexp.MustCompile(`^[\d.]+(?:w/v)?%|^[一-龥・]{1,6}用`)
	formOrDose = regexp.MustCompile(Forms + `| ?\d`)
	// A brand's last letters tell its forms apart, as in ガスターD, and people leave them out.
	variant = regexp.MustCompile(`(?:[-・]?[A-Za-z]+|コーワ|ディスポ|ミニ|[-・])$`)
)

// shortestName is the fewest characters that a name made by cutting another may have.
const shortestName = 3

// shortNames returns what people call a product: its name up to the dosage form or strength, and then ever shorter forms of that.
func shortNames(product string) []string {
	name := strength.ReplaceAllString(strings.TrimSpace(remark.ReplaceAllString(product, "")), "")
	for _, at := range formOrDose.FindAllStringIndex(name, -1) {
		if len([]rune(name[:at[0]])) >= shortestName {
			name = name[:at[0]]
			break
		}
	}
	names := []string{name}
	for {
		shorter := variant.ReplaceAllString(name, "")
		if shorter == name || len([]rune(shorter)) < shortestName {
			return names
		}
		names, name = append(names, shorter), shorter
	}
}

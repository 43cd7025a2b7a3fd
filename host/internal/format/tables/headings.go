package tables

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// headingWords are what the names of columns are made of. None says anything about a patient.
var headingWords = strings.Fields(`id no number name text note notes body content comment record date time patient ward type title
	author department source document doc sentence summary description category label code age sex
	記録 記事 記載 本文 内容 文章 文書 文 テキスト コメント メモ 備考 所見 経過 看護 診療 カルテ サマリ サマリー 要約 報告 件名 題名 タイトル
	患者 利用者 職員 担当 作成 入力 更新 実施 受診 入院 退院 者 番号 コード 氏名 名前 名称 名 年齢 性別 生年月日 年月日 日付 日時 時刻 時間 日
	病棟 病室 部署 部門 科 職種 区分 種別 種類 分類 項目 連番 自由 記述 欄`)

var heading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:` + strings.Join(headingWords, "|") + `)[ _.\-]?)+[1-9]?$`)
})

// listColumns names a header's columns. The row may be a note and no header at all, so it quotes only cells made of headingWords.
func listColumns(header table.Row) string {
	var names []string
	others := 0
	for _, cell := range header.Cells {
		switch cell = strings.TrimSpace(cell); {
		case heading().MatchString(text.Normalize(cell)):
			names = append(names, strconv.Quote(cell))
		case cell != "":
			others++
		}
	}
	switch {
	case len(names) == 0:
		return "; the table needs a row that names its columns, above the notes, and the flag takes one of those names; with no such row, give --header-row none and a letter"
	case others > 0:
		return fmt.Sprintf("; the columns are %s and %d more", strings.Join(names, ", "), others)
	}
	return "; the columns are " + strings.Join(names, ", ")
}

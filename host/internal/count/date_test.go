package count

import (
	"encoding/json"
	"testing"
	"time"
)

func cut(cell any, p Period) string {
	date, isDate := ParseDate(Key(cell))
	if group, fits := date.Cut(p); isDate && fits {
		return group
	}
	return Unreadable
}

func TestDatesAreReadAsPeopleWriteThem(t *testing.T) {
	for _, cell := range []any{
		"2025/1/3", "2025-01-03", "2025.1.3", "20250103", "2025年1月3日", "２０２５／０１／０３", " 2025 / 1 / 3 ", "2025年 1月 3日",
		"令和7年1月3日", "令和 7年 1月 3日", "R7.1.3", "r07/01/03", "R.7.1.3", "令7.1.3", "㋿7年1月3日", "令和七年一月三日", "二〇二五年一月三日", "R070103",
		"2025/1/3 9:05", "2025-01-03T23:59:59+09:00", "2025/01/03(金) 14:00", "2025年1月3日（金）午後2時30分", "2025年1月3日 金曜日", "2025/1/3 2:30 PM",
		"20250103 0930", "202501030930", "20250103093000", "20250103T093000", "R7.1.3　10:00", "2025/1/3\n10:00", "2025/1/3 深夜", "R7.1.3(金)日勤",
		"45660", "45660.75", 45660, json.RawMessage(`20250103`), json.RawMessage(`"2025/1/3"`), time.Date(2025, 1, 3, 23, 0, 0, 0, time.UTC),
	} {
		if got := cut(cell, Day); got != "2025-01-03" {
			t.Errorf("%v: got %s", cell, got)
		}
	}
}

func TestDatesAreCutToPeriodsAndNeverGuessed(t *testing.T) {
	for _, c := range []struct {
		cell   string
		period Period
		want   string
	}{
		{"令和元年5月1日", Day, "2019-05-01"}, {"H31.4.30", Day, "2019-04-30"}, {"昭和六十三年十二月三十一日", Day, "1988-12-31"},
		{"2024/12/30", Week, "2025-W01"}, {"2025/1/31", Month, "2025-01"}, {"R7.1.3", Year, "2025"},
		{"2025年1月", Month, "2025-01"}, {"202501", Month, "2025-01"}, {"2025", Year, "2025"},
		{"2025年1月", Day, Unreadable}, {"2025", Month, Unreadable}, {"2025/2/30", Month, Unreadable}, {"2025/13/1", Year, Unreadable},
		{"1/3/2025", Month, Unreadable}, {"25/1/3", Month, Unreadable}, {"1月3日", Month, Unreadable}, {"2025/1/345", Month, Unreadable},
		{"", Month, Unreadable}, {"不明", Month, Unreadable}, {"2025/1/3〜2025/2/3", Month, Unreadable}, {"0", Year, Unreadable},
	} {
		if got := cut(c.cell, c.period); got != c.want {
			t.Errorf("%q by %s: got %s, want %s", c.cell, c.period, got, c.want)
		}
	}
}

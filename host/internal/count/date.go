package count

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Period is a length of time that dates are cut to.
type Period string

// The periods. Their groups are spelt 2025-01-03, 2025-W01 (ISO 8601 weeks, from Monday), 2025-01 and 2025, so they sort in order.
const (
	Day   Period = "day"
	Week  Period = "week"
	Month Period = "month"
	Year  Period = "year"
)

// Periods lists them from the shortest.
var Periods = []Period{Day, Week, Month, Year}

// A Date is a day as it was written, or a month or year where the cell gave no more.
type Date struct {
	time.Time
	// Precision is Day, Month or Year.
	Precision Period
}

// Cut returns the group of a date, unless the date is too rough for the period.
func (d Date) Cut(p Period) (group string, ok bool) {
	switch p {
	case Year:
		return d.Format("2006"), true
	case Month:
		return d.Format("2006-01"), d.Precision != Year
	case Week:
		year, week := d.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week), d.Precision == Day
	}
	return d.Format(time.DateOnly), d.Precision == Day
}

// eras gives the year before each era's first.
var eras = map[string]int{"令和": 2018, "令": 2018, "R": 2018, "平成": 1988, "平": 1988, "H": 1988, "昭和": 1925, "昭": 1925, "S": 1925}

const (
	yearPattern = `^(?:(?:西暦)? ?((?:19|20)\d\d)|(令和?|平成?|昭和?|[RHS])\.? ?(\d\d?|元))`
	separator   = ` ?[-/.‐−–ー・年月] ?`
	// A day may have its weekday after it, and a time or words such as a shift's name.
	afterDay = `(?: ?日)?(?: ?[(\[]?(?:[月火水木金土日](?:曜日?)?|[A-Z]{3})(?:・?祝)?[)\]]?)?(?:[ T_,]*(?:午前|午後|AM|PM)? ?\d\d?[:時].*|[ T_]\d{4}(?:\d\d)?Z?|\D*)$`
)

var (
	spelledDate = regexp.MustCompile(yearPattern + `(?:` + separator + `(\d\d?)(?:` + separator + `(\d\d?)` + afterDay + `| ?月?$)| ?年?$)`)
	packedDate  = regexp.MustCompile(yearPattern + `(\d\d)(?:(\d\d)(?:\d{4}(?:\d\d)?$|` + afterDay + `)|$)`)
	// Excel's numbers for the days from 1954 to 2064.
	serialDate   = regexp.MustCompile(`^([2-5]\d{4})(?:\.\d+)?$`)
	kanjiNumeral = regexp.MustCompile(`[〇一二三四五六七八九十]+`)
)

// ParseDate reads a cell's [Key] as a date with its year first: 2025/1/3, 20250103, 令和7年1月3日, R7.1.3 or Excel's 45660, with or
// without a time. It does not guess at 1/3/2025 or 25/1/3.
func ParseDate(cell string) (date Date, ok bool) {
	cell = kanjiNumeral.ReplaceAllStringFunc(strings.ToUpper(strings.Join(strings.Fields(cell), " ")), inDigits)
	if m := serialDate.FindStringSubmatch(cell); m != nil {
		return Date{time.Date(1899, 12, 30+number(m[1]), 0, 0, 0, 0, time.UTC), Day}, true
	}
	m := spelledDate.FindStringSubmatch(cell)
	if m == nil {
		m = packedDate.FindStringSubmatch(cell)
	}
	if m == nil {
		return Date{}, false
	}
	year, month, day := number(m[1]), number(m[4]), number(m[5])
	if m[2] != "" {
		year = eras[m[2]] + number(m[3])
	}
	date = Date{time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC), Day}
	switch {
	case m[4] == "":
		date.Precision = Year
	case m[5] == "":
		date.Precision = Month
	}
	return date, int(date.Month()) == month && date.Day() == day
}

// number reads digits. A part that is left out, and an era's 元年, are 1.
func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 1
	}
	return n
}

var kanjiDigits = strings.NewReplacer("〇", "0", "一", "1", "二", "2", "三", "3", "四", "4", "五", "5", "六", "6", "七", "7", "八", "8", "九", "9")

// inDigits respells 二〇二五 and 二十三.
func inDigits(numeral string) string {
	tens, ones, hasTen := strings.Cut(kanjiDigits.Replace(numeral), "十")
	switch {
	case !hasTen:
		return tens
	case ones == "":
		ones = "0"
	}
	return strconv.Itoa(number(tens)) + ones
}

// Package measure finds the numbers that were measured on a patient: vital signs, pain scales, weight and laboratory tests.
//
// A number belongs to the last label before it in its sentence, if its unit and its size fit that quantity.
// A temperature and a blood pressure are also known by their shape alone. Targets and thresholds are left out.
package measure

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medrecord/internal/note"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Measurement is a number, at its place in a note.
type Measurement struct {
	sdk.Range
	Name  string
	Value float64
	// Unit is "" where there is none, or where a test has several and none is written.
	Unit string
}

// A label is a word that names a quantity.
type label struct {
	*quantity
	sdk.Range
	// reach is where the last of its numbers ended, or the label itself.
	reach int
}

// Find returns a note's measurements in order.
func Find(n *note.Note) []Measurement {
	var found []Measurement
	var last label
	for at := 0; at < len(n.Text); {
		if next, ok := readLabel(n, at); ok {
			last, at = next, next.End
			continue
		}
		if c := n.Text[at]; c < '0' || c > '9' {
			if n.EndsSentence(at) && !last.heads(n, at) {
				last = label{}
			}
			_, size := utf8.DecodeRuneInString(n.Text[at:])
			at += size
			continue
		}
		s := readSeries(n, at)
		measured := last.measure(n, s)
		if measured != nil {
			last.reach = s.end
		} else {
			measured = measureByShape(n, s, last)
		}
		if measured != nil && !isLimit(n, s) && !isSomeoneElses(n, at) {
			found = append(found, measured...)
		}
		at = s.end
	}
	return found
}

func readLabel(n *note.Note, at int) (label, bool) {
	q, length := tables().labels.Longest(n.Text[at:])
	if length == 0 {
		return label{}, false
	}
	end := at + length
	// A unit may run into the next label, as in 120/80mmHgP72.
	afterUnit := func() bool { return unitEnd.MatchString(n.Before(at, 5)) }
	startsInWord := n.TypeAt(at) == text.Letter && n.TypeBefore(at) == text.Letter && !afterUnit()
	// One letter may end a name, as in HDS-R or ヒューマリンR.
	startsInWord = startsInWord || length == 1 && (n.TypeBefore(at) == text.Katakana || n.Before(at, 1) == "-")
	endsInWord := n.TypeBefore(end) == text.Letter && n.TypeAt(end) == text.Letter
	return label{q, sdk.Range{Start: at, End: end}, end}, !startsInWord && !endsInWord
}

var (
	unitEnd = regexp.MustCompile(`(?:°c|mmhg|/dl|bpm|/min|\dkg|\dcm|\bvs)$`)
	// connector is what may stand between a label and a number that is surely its own.
	connector = regexp.MustCompile(`^(?:[ :;=・はがも値約|(「】\]]|の値|\([^()]{1,10}\))*$`)
	// clauseEnd is how words end that are no label of the number that follows them.
	clauseEnd  = regexp.MustCompile(`(?:[ぁ-ん、,→ :(]|時|後|前|朝|昼|夕|夜|日|中|現在|再検|測定|右|左|最高|最低|最大|平均)$`)
	otherLabel = regexp.MustCompile(`[a-z]\d*[ :=]*$`)
	// A blood pressure may be told as 上が150で下が90. The 下 of 低下 is none of that.
	pressureSide  = regexp.MustCompile(`(?:^|[^一-龥])([上下])[はがも :]*$`)
	pressureSides = map[string]string{"上": systolic, "下": diastolic}
	// A bare number that is far from its label must end its phrase.
	phraseEnd = regexp.MustCompile(`^(?:[ぁ-ん、,。.\n )」→]|$)`)
)

// heads reports whether a line break only parts the label from its number, as under a heading.
func (l label) heads(n *note.Note, at int) bool {
	return l.quantity != nil && n.Text[at] == '\n' && l.End-l.Start > 1 && l.reach == l.End && connector.MatchString(n.Text[l.End:at])
}

// farthest is how many characters may stand between a label, or its last number, and its next.
const farthest = 24

// measure returns the figures of a series as values of the label's quantity, or nil if they are not.
func (l label) measure(n *note.Note, s series) []Measurement {
	first := s.figures[0]
	if l.quantity == nil || first.Start-l.reach > len(n.Before(first.Start, farthest)) {
		return nil
	}
	gap := strings.ReplaceAll(n.Text[l.reach:first.Start], "\n", "")
	if side := pressureSide.FindStringSubmatch(gap); side != nil && (l.name == systolic || l.name == diastolic) {
		return tables().named[pressureSides[side[1]]].values(s)
	}
	tight, oneLetter := l.reach == l.End && connector.MatchString(gap), l.End-l.Start == 1
	switch {
	case tight && oneLetter && first.unit == "" && n.TypeAt(s.end) == text.Katakana: // K2シロップ
		return nil
	case tight:
	case l.reach == l.End && oneLetter:
		return nil
	case first.unit == "mg" || l.name == weight && first.value < 20: // a dose, or a change of weight
		return nil
	case first.unit != "" && first.unit != "/min" && first.unit != "%" && l.name != weight:
	case !clauseEnd.MatchString(gap) || first.unit == "" && otherLabel.MatchString(gap):
		return nil
	case first.unit == "" && (l.whole && l.least < 10 && l.name != painScale || !phraseEnd.MatchString(n.After(s.end, 1))):
		return nil
	}
	return l.values(s)
}

// values returns the figures of a series as values of a quantity, or nil unless the first is one.
func (q *quantity) values(s series) []Measurement {
	var found []Measurement
	side := q
	for i, f := range s.figures {
		startsPair := i+1 < len(s.figures) && s.figures[i+1].over
		switch {
		case f.over && q.name == systolic:
			side = tables().named[diastolic]
		case f.over && q.name == painScale && slices.Contains([]float64{5, 10}, f.value):
			continue
		case f.over:
			return nil // a date or a fraction
		case startsPair:
			side = q
		}
		value, unit, ok := side.convert(f)
		if !ok && side != q && !f.over { // 120/80→130
			side = q
			value, unit, ok = side.convert(f)
		}
		if !ok {
			break
		}
		found = append(found, Measurement{f.Range, side.name, value, unit})
	}
	return found
}

// measureByShape returns the values of a series that can only be a temperature, a pain out of ten or a blood pressure.
func measureByShape(n *note.Note, s series, last label) []Measurement {
	first := s.figures[0]
	if n.TypeBefore(first.Start) == text.Letter {
		return nil
	}
	isTenths := first.value != math.Trunc(first.value)
	if first.unit == "℃" || first.unit == "" && isTenths && feverAfter.MatchString(n.After(s.end, 5)) {
		// Rooms and baths have temperatures too, and 度 is also the angle of a bed or a joint.
		ofSomethingElse := last.quantity != nil && last.name == none && first.Start-last.reach <= len(n.Before(first.Start, farthest/2)) ||
			notBodyHeat.MatchString(n.After(s.end, 8))
		if ofSomethingElse || first.value < 35 {
			return nil
		}
		return tables().named[Temperature].values(s)
	}
	if final := s.figures[len(s.figures)-1]; final.over && final.value == 10 && painBefore.MatchString(n.Before(first.Start, 12)) && !dateAfter.MatchString(n.After(s.end, 3)) {
		return tables().named[painScale].values(s)
	}
	pair := tables().named[systolic].values(s)
	at := slices.IndexFunc(pair, func(m Measurement) bool { return m.Name == diastolic })
	if at < 0 || len(pair) < len(s.figures) || pair[0].Value < 70 || pair[at].Value < 30 || pair[0].Value < pair[at].Value+15 ||
		first.unit == "" && notPressure.MatchString(n.Before(first.Start, 6)) {
		return nil
	}
	return pair
}

var (
	notBodyHeat = regexp.MustCompile(`^[ のにでへ]*(?:お?湯|微温|温水|水|挙上|ギャッ|アップ|up|ヘッド|ベッド|側臥|屈曲|伸展|設定|温め|加温|保温|猛暑|暑|日|部屋|環境)`)
	feverAfter  = regexp.MustCompile(`^ ?[のと]?(?:発熱|熱|微熱|高熱)`)
	painBefore  = regexp.MustCompile(`痛み?(?:[ はがも:(]|の(?:程度|強さ)|スケール|レベル|にて|で|あり)*$`)
	dateAfter   = regexp.MustCompile(`^ ?(?:[に(]|より|から)`)
	notPressure = regexp.MustCompile(`(?:[a-z]|錠|量|剤|点|スコア)[ :]*$`)

	limitBefore = regexp.MustCompile(`(?:(?:目標|基準|正常値|上限|下限|設定|指示範囲)[^。、,\n\d]{0,10}(?:spo2[^。、,\n\d]{0,3})?|[^-=][<>≦≧≤≥]=? ?)$`)
	limitAfter  = regexp.MustCompile(`^[ )]?(?:以上|以下|未満|以内|超(?:[^え]|$)|[をが]?(?:超え|こえ|越え|下回|上回|切|割)(?:たら|ったら|る|れば|ない|らない|っ?た(?:場合|時|とき|際))` +
		`|[^。、,\n]{0,3}(?:目標|目安|目指|めざ|設定)|[をでに]?(?:維持|キープ|保|コントロール|管理|調整)(?:する|つ|できるよう|てるよう|の指示|指示)` +
		`|なら(?:[^ず]|$)|になったら|であれば|の(?:場合|時|とき)は)`)
	changeAfter = regexp.MustCompile(`^[ のもほど]*(?:増|減|落ち|プラス|マイナス|太|痩|やせ)`)
	someoneElse = regexp.MustCompile(`(?:^|[^一-龥])(?:母|父|母親|父親|妻|夫|娘|息子|孫|兄|姉|弟|妹|家族|同室者|同室患者|他患者?|児|新生児|ベビー)(?:さん)?(?:[はも]|の(?:体|血|熱|脈))[^。、,.\n]{0,8}$`)
)

// isLimit reports whether a series is a target or a threshold, or says by how much a weight changed.
func isLimit(n *note.Note, s series) bool {
	first, after := s.figures[0], n.After(s.end, 12)
	isChange := (first.unit == "g" || first.unit == "kg" && first.value < 20) &&
		(changeAfter.MatchString(after) || strings.ContainsAny(n.Before(first.Start, 1), "+-"))
	return isChange || limitAfter.MatchString(after) || limitBefore.MatchString(n.Before(first.Start, 20))
}

func isSomeoneElses(n *note.Note, at int) bool { return someoneElse.MatchString(n.Before(at, 20)) }

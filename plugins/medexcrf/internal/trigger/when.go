package trigger

import (
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

var (
	dayClass, yearsAgoClass = learn.String("day"), learn.String("long-ago")
	butClass                = learn.String("but")
)

// dateReach is how many tokens may lie between a date and a mention that it dates.
const dateReach = 24

// When returns the characters that date the mention tokens[at], which are none if start == end. They are a date
// in brackets after it, or else the last one before it, unless that dates a mention of an earlier clause.
func When(runes []rune, tokens []Token, at int) (start, end int) {
	if at+2 < len(tokens) && isDate(runes, tokens, at+2) && runes[tokens[at+1].Start] == '(' {
		return dateAround(runes, tokens, at+2)
	}
	otherClause := false
	for i := at - 1; i >= max(0, at-dateReach); i-- {
		switch t := &tokens[i]; {
		case isDate(runes, tokens, i):
			start, end = dateAround(runes, tokens, i)
			// A date in brackets belongs to the word before them, and one of years ago seldom outlasts its clause.
			if end < len(runes) && runes[end] == ')' || otherClause && t.Class == yearsAgoClass {
				return 0, 0
			}
			return start, end
		case t.Class == butClass, t.Role == Mention && otherClause:
			return 0, 0
		case t.Role == Break && tokens[max(0, i-1)].Role != Date:
			otherClause = true
		}
	}
	return 0, 0
}

// isDate tells a date from a blood pressure or a fraction, which are written alike.
func isDate(runes []rune, tokens []Token, i int) bool {
	t := &tokens[i]
	if t.Class != dayClass {
		return t.Role == Date
	}
	fields := strings.FieldsFunc(string(runes[t.Start:t.End]), func(r rune) bool { return r == '/' || r == '-' })
	if len(fields) < 2 {
		return true
	}
	month, _ := strconv.Atoi(fields[len(fields)-2])
	day, _ := strconv.Atoi(fields[len(fields)-1])
	isScore := i > 0 && tokens[i-1].End == t.Start && tokens[i-1].Role == Noun || t.End < len(runes) && strings.ContainsRune("量錠程割", runes[t.End])
	return 1 <= month && month <= 12 && 1 <= day && day <= 31 && !isScore
}

// dateAround returns the whole of a date that has several parts, as 昨日の夜10時頃 has.
func dateAround(runes []rune, tokens []Token, at int) (start, end int) {
	// next returns the next part in a direction, past one の or space.
	next := func(from, step int) (int, bool) {
		i := from + step
		if 0 <= i && i < len(tokens) && tokens[i].End-tokens[i].Start == 1 && strings.ContainsRune("の ", runes[tokens[i].Start]) {
			i += step
		}
		return i, 0 <= i && i < len(tokens) && max(i-at, at-i) < dateReach && (isDate(runes, tokens, i) || step > 0 && tokens[i].Role == DateEnding)
	}
	first, last := at, at
	for i, ok := next(first, -1); ok; i, ok = next(i, -1) {
		first = i
	}
	for i, ok := next(last, 1); ok; i, ok = next(i, 1) {
		last = i
	}
	return tokens[first].Start, tokens[last].End
}

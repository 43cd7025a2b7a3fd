package casual

import (
	"iter"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// Addresses yields the first character of each URL or mail address in a text, and the one after its last.
func Addresses(t *text.Normalized) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at, done := 1, 0; at < t.Len(); at++ {
			// An address is all narrow or all wide, so a wide bracket or comma after a narrow one is no part of it.
			s := scanner{t, done, t.Ends[at] - t.Starts[at]}
			var start, end int
			switch {
			case t.Runes[at] == ':' && s.has(at, "://") && s.is(at-1, isAlphanumeric):
				start, end = s.scheme(at), s.endOfURL(at+len("://"))
			case t.Runes[at] == '.' && at-len("www") >= done && s.has(at-len("www"), "www.") && s.back(at, isAlphanumeric) == at-len("www"):
				start, end = at-len("www"), s.endOfURL(at+1)
			case t.Runes[at] == '@':
				start, end = s.localPart(at), s.endOfDomain(at+1)
			}
			if start < at && end > at {
				if !yield(start, end) {
					return
				}
				at, done = end, end
			}
		}
	}
}

type scanner struct {
	*text.Normalized
	// from is the end of the last address, and width the bytes that each character of this one takes.
	from  int
	width int32
}

func isAlphanumeric(r rune) bool {
	return r < 0x80 && (text.TypeOf(r) == text.Letter || text.TypeOf(r) == text.Digit)
}

func (s scanner) is(at int, wanted func(rune) bool) bool {
	return at >= s.from && at < s.Len() && s.Ends[at]-s.Starts[at] == s.width && s.CanCut(at) && s.CanCut(at+1) && wanted(s.Runes[at])
}

func (s scanner) has(at int, ascii string) bool {
	for i, char := range ascii {
		if !s.is(at+i, func(r rune) bool { return r == char || 'A' <= r && r <= 'Z' && r+'a'-'A' == char }) {
			return false
		}
	}
	return true
}

func (s scanner) back(at int, wanted func(rune) bool) int {
	for s.is(at-1, wanted) {
		at--
	}
	return at
}

func (s scanner) forward(at int, wanted func(rune) bool) int {
	for s.is(at, wanted) {
		at++
	}
	return at
}

// scheme returns the start of the name before a URL's colon.
func (s scanner) scheme(colon int) int {
	for _, name := range []string{"https", "http"} {
		if s.has(colon-len(name), name) {
			return colon - len(name)
		}
	}
	return s.back(colon, isAlphanumeric)
}

// endOfURL returns the end of a URL whose host starts at a character, or 0 if there is none.
func (s scanner) endOfURL(host int) int {
	depth := 0
	end := s.forward(host, func(r rune) bool {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		return depth >= 0 && '!' <= r && r <= '~' && !strings.ContainsRune("<>\"`{}|\\^", r)
	})
	// A title may end a path, as in /wiki/東京. With hiragana or straight after the host, it is likelier the sentence going on.
	if url := string(s.Runes[host:end]); strings.HasSuffix(url, "=") || strings.HasSuffix(url, "/") && strings.Count(url, "/") > 1 {
		title := slices.IndexFunc(s.Types[end:], func(t text.CharType) bool { return t != text.Kanji && t != text.Katakana })
		if title < 0 {
			return s.Len()
		}
		if s.Types[end+title] == text.Space {
			return end + title
		}
	}
	if end = s.back(end, func(r rune) bool { return strings.ContainsRune(".,;:!?'([", r) }); end <= host {
		return 0
	}
	return end
}

func (s scanner) localPart(sign int) int {
	start := s.back(sign, func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("._%+-", r) })
	return s.forward(start, func(r rune) bool { return r == '.' || r == '-' })
}

// endOfDomain returns the end of a domain that has a dot and ends in letters, or 0.
func (s scanner) endOfDomain(start int) int {
	end := s.forward(start, func(r rune) bool { return isAlphanumeric(r) || r == '.' || r == '-' })
	end = s.back(end, func(r rune) bool { return r == '.' || r == '-' })
	top := s.back(end, func(r rune) bool { return text.TypeOf(r) == text.Letter })
	if end-top < 2 || top-1 <= start || s.Runes[top-1] != '.' {
		return 0
	}
	return end
}

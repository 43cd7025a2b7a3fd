// Package wordlist reads the notation that the terms, the triggers and the cue grammar are written in:
//
//	# A comment takes a whole line.
//	<ない> = ない なかった ず
//	[section]
//	label: word 認め<ない> {みられ|見られ}{ず|ない}
//
// Words stand apart by white space. Braces hold alternatives, which may be empty, and a name in
// angle brackets stands for each of the words that it was given. A backslash takes the next
// character as it is, so `\ ` is a space. The label is optional.
package wordlist

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// maxWords bounds what one list may expand to, since nested braces multiply.
const maxWords = 500_000

var errTooMany = fmt.Errorf("the braces stand for more than %d words; write fewer alternatives", maxWords)

// A Line is the words of one line, each in the normal form of package text.
type Line struct {
	Number         int
	Section, Label string
	Words          []string
}

// Names holds the words that each <name> stands for.
type Names map[string][]string

// Parse reads a list that may use the given names, and returns them with those that it adds.
// An error starts with its line number.
func Parse(source string, given Names) ([]Line, Names, error) {
	names := Names{}
	maps.Copy(names, given)
	var lines []Line
	section, number, total := "", 0, 0
	for raw := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)) {
		number++
		body := strings.TrimSpace(text.Normalize(raw))
		if body == "" || body[0] == '#' {
			continue
		}
		if body[0] == '[' && body[len(body)-1] == ']' {
			section = strings.ToLower(strings.Join(strings.Fields(body[1:len(body)-1]), " "))
			continue
		}
		name, label, rest := cutHead(body)
		p := parser{rest: []rune(rest), names: names}
		words, err := p.words()
		if total += len(words); err == nil && total > maxWords {
			err = errTooMany
		}
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%d: %w", number, err)
		case name != "":
			names[name] = words
		default:
			lines = append(lines, Line{number, section, label, words})
		}
	}
	return lines, names, nil
}

// cutHead takes "<name> =" or "label:" off a line.
func cutHead(line string) (name, label, rest string) {
	if head, rest, ok := strings.Cut(line, "="); ok {
		if head = strings.TrimSpace(head); len(head) > 2 && head[0] == '<' && strings.Index(head, ">") == len(head)-1 {
			return head[1 : len(head)-1], "", rest
		}
	}
	if head, rest, ok := strings.Cut(line, ":"); ok {
		if head = strings.TrimSpace(head); head != "" && !strings.ContainsAny(head, ` {<\`) {
			return "", head, rest
		}
	}
	return "", "", line
}

type parser struct {
	rest  []rune
	names Names
	depth int
}

func (p *parser) words() ([]string, error) {
	var all []string
	for len(p.rest) > 0 {
		switch p.rest[0] {
		case ' ':
			p.rest = p.rest[1:]
			continue
		case '|', '}':
			return nil, fmt.Errorf(`%c stands outside braces; write \%[1]c for the character itself`, p.rest[0])
		}
		words, err := p.sequence()
		if err != nil {
			return nil, err
		}
		if all = append(all, words...); len(all) > maxWords {
			return nil, errTooMany
		}
	}
	return all, nil
}

// sequence reads up to a space, a bar or a closing brace, and returns every string that it stands for.
func (p *parser) sequence() ([]string, error) {
	words := []string{""}
	for len(p.rest) > 0 && !strings.ContainsRune(" |}", p.rest[0]) {
		tails, err := p.item()
		if err != nil {
			return nil, err
		}
		if len(words)*len(tails) > maxWords {
			return nil, errTooMany
		}
		longer := make([]string, 0, len(words)*len(tails))
		for _, word := range words {
			for _, tail := range tails {
				longer = append(longer, word+tail)
			}
		}
		words = longer
	}
	return words, nil
}

func (p *parser) item() ([]string, error) {
	first := p.rest[0]
	p.rest = p.rest[1:]
	switch first {
	case '{':
		return p.alternatives()
	case '<':
		name, _, closed := strings.Cut(string(p.rest[:min(len(p.rest), 64)]), ">")
		words, known := p.names[name]
		if !closed || !known {
			return nil, errors.New(`< starts no name that an earlier line defines; write \< for the character itself`)
		}
		p.rest = p.rest[len([]rune(name))+1:]
		return words, nil
	case '\\':
		// The space after a backslash at the end of a line was trimmed.
		if len(p.rest) == 0 {
			return []string{" "}, nil
		}
		first, p.rest = p.rest[0], p.rest[1:]
	}
	plain := 0
	for plain < len(p.rest) && !strings.ContainsRune(` |{}<\`, p.rest[plain]) {
		plain++
	}
	word := string(first) + string(p.rest[:plain])
	p.rest = p.rest[plain:]
	return []string{word}, nil
}

func (p *parser) alternatives() ([]string, error) {
	if p.depth++; p.depth > 16 {
		return nil, errors.New("braces are nested more than 16 deep")
	}
	var all []string
	for {
		words, err := p.sequence()
		if err != nil {
			return nil, err
		}
		if all = append(all, words...); len(all) > maxWords {
			return nil, errTooMany
		}
		if len(p.rest) == 0 || p.rest[0] == ' ' {
			return nil, errors.New("a brace is not closed; write {a|b}, with no space inside")
		}
		closing := p.rest[0] == '}'
		if p.rest = p.rest[1:]; closing {
			p.depth--
			return all, nil
		}
	}
}

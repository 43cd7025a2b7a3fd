package medexcrf

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/certainty"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/cue"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/icd"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/mention"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// plus is char-plus. It finds mentions first, reads the cues around them, and then judges each.
type plus struct {
	lexicon *lexicon.Lexicon
	finder  *mention.Model
	grammar *cue.Grammar
	judger  *certainty.Model
	// listed is the user's dictionary, or nil.
	listed mention.Dictionary
}

type plusSettings struct {
	Anchored bool `json:"anchored"`
}

func openPlus(file *modelfile.File, cuesPath string, dictionary *icd.Dictionary) (p *plus, err error) {
	p = &plus{}
	if dictionary != nil {
		p.listed = dictionary
	}
	if p.lexicon, err = lexicon.Load(file); err != nil {
		return nil, err
	}
	if p.finder, err = mention.Load(file, p.lexicon); err != nil {
		return nil, err
	}
	var settings plusSettings
	if err := file.Settings(&settings); err != nil {
		return nil, err
	}
	p.finder.Anchored = settings.Anchored
	if p.judger, err = certainty.Load(file); err != nil {
		return nil, err
	}
	p.grammar, err = readGrammar(cuesPath)
	return p, err
}

func (p *plus) save(file *modelfile.File) error {
	p.lexicon.Save(file)
	p.finder.Save(file)
	p.judger.Save(file)
	return file.SetSettings(plusSettings{p.finder.Anchored})
}

var builtinGrammar = sync.OnceValues(func() (*cue.Grammar, error) { return cue.New("") })

const largestCues = 4 << 20

func readGrammar(path string) (*cue.Grammar, error) {
	if path == "" {
		return builtinGrammar()
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, _ := table.Encoding{}.Decode(bufio.NewReader(file))
	rules, err := io.ReadAll(io.LimitReader(decoded, largestCues+1))
	switch {
	case err != nil:
		return nil, err
	case len(rules) > largestCues:
		return nil, fmt.Errorf("%s: a file of cues may hold %d MiB at most", path, largestCues>>20)
	case !utf8.Valid(rules):
		return nil, fmt.Errorf("%s: not valid UTF-8; save the file as UTF-8", path)
	}
	grammar, err := cue.New(string(rules))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return grammar, nil
}

func (p *plus) find(found []finding, doc *sdk.Document, s *scratch) []finding {
	n := &s.text
	n.Set(doc.Text)
	s.spans, s.mentions = s.spans[:0], s.mentions[:0]
	note := !p.grammar.IsReport(n)
	for start, end := range cue.Sentences(n) {
		from := len(s.spans)
		s.spans = p.finder.Find(s.spans, &s.finder, sentenceOf(n, start, end, note), p.listed)
		for _, span := range s.spans[from:] {
			s.mentions = append(s.mentions, cue.Mention{Start: start + span.Start, End: start + span.End})
		}
	}
	p.grammar.Read(n, s.mentions)
	taken := 0
	for i := range s.mentions {
		m := &s.mentions[i]
		f := p.describe(doc.Text, n, m, note)
		// Two mentions can share a grapheme cluster, which goes to the first.
		f.Range = n.Range(m.Start, m.End)
		if f.Start = max(f.Start, taken); f.Start < f.End && !m.Heading {
			f.score *= s.spans[i].Probability
			found, taken = append(found, f), f.End
		}
	}
	return found
}

func (p *plus) judge(found []finding, doc *sdk.Document, ranges []sdk.Range, s *scratch) []finding {
	if len(ranges) == 0 {
		return found
	}
	s.text.Set(doc.Text)
	note := !p.grammar.IsReport(&s.text)
	order := make([]int, len(ranges))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranges[a].Start, ranges[b].Start) })
	s.mentions = s.mentions[:0]
	for _, i := range order {
		s.mentions = append(s.mentions, mentionAt(&s.text, ranges[i]))
	}
	p.grammar.Read(&s.text, s.mentions)
	from := len(found)
	found = append(found, make([]finding, len(ranges))...)
	for k, i := range order {
		found[from+i] = p.describe(doc.Text, &s.text, &s.mentions[k], note)
		found[from+i].Range = ranges[i]
	}
	return found
}

func sentenceOf(n *text.Normalized, start, end int, note bool) mention.Sentence {
	return mention.Sentence{Runes: n.Runes[start:end], Types: n.Types[start:end], Note: note}
}

func mentionAt(n *text.Normalized, r sdk.Range) cue.Mention {
	return cue.Mention{Start: n.Index(r.Start), End: n.Index(r.End)}
}

// describe returns all but the range of a mention that the grammar has read.
func (p *plus) describe(original string, n *text.Normalized, m *cue.Mention, note bool) finding {
	label, probability := p.judger.Judge(n.Runes, m, note)
	f := finding{certainty: label.String(), subject: m.Subject.String(), time: m.Time.String(), section: m.Section, score: probability}
	if label == m.Certainty && m.CueStart < m.CueEnd {
		r := n.Range(m.CueStart, m.CueEnd)
		f.cue = original[r.Start:r.End]
	}
	return f
}

package patterns

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/corpus"
	"github.com/kaiseki-nlp/kaiseki/plugins/segmenter/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// A Job is what Train learns from. The words of its raw documents are a teacher's.
type Job struct {
	sdk.Job
	Corpus  *corpus.Corpus
	Lexicon *lexicon.Trained
}

// What each occurrence of a word counts for, and what a pattern must gain.
const (
	corpusWeight, teacherWeight = 4, 2
	leastGain                   = 4
	dictionaryWeight            = 1
	// longestPattern bounds the work on text that repeats itself.
	longestPattern = maxLength + 8
)

// An occurrence is a word at a place in the miner's text.
type occurrence struct {
	at     int32
	action action
	// next is the character at the depth in hand.
	next rune
	// class is that of the word before.
	class, weight uint8
}

// A rule is what a pattern says. Its exceptions are in the order of their classes.
type rule struct {
	action     action
	exceptions []exception
}

type exception struct {
	class  uint8
	action action
}

func (r rule) after(class uint8) action {
	if i, ok := slices.BinarySearchFunc(r.exceptions, class, func(e exception, class uint8) int { return int(e.class) - int(class) }); ok {
		return r.exceptions[i].action
	}
	return r.action
}

type pattern struct {
	key    string
	action action
	// uses says how often it matched, for the layout of the trie.
	uses int
}

type miner struct {
	lexicon *lexicon.Trained
	// classes holds the class of each tag.
	classes []uint8
	// text holds all sentences and dictionary words, each followed by an end.
	text        []rune
	occurrences []occurrence
	patterns    []pattern
	votes       []vote
}

const end = -1

// Train mines the patterns of a corpus, of a teacher's analysis of raw text, and of the dictionary.
func Train(ctx context.Context, job Job) (*Model, error) {
	lex := job.Lexicon
	if lex.IDs()+len(lex.Tags) > text.MaxTrieValue>>analysisShift {
		return nil, errors.New("the corpus has too many different words for the variant fast; give most of it as raw text, which may have tokens")
	}
	m := &miner{lexicon: lex}
	seen := m.classify(job.Corpus)
	m.addSentences(job.Corpus.Sentences, corpusWeight)
	if err := m.addRaw(ctx, job.Job); err != nil {
		return nil, err
	}
	m.addDictionary(seen)
	job.Report(sdk.Progress{Stage: "patterns"})
	if m.mine(ctx, m.occurrences, 0, rule{}); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	slices.SortStableFunc(m.patterns, func(a, b pattern) int { return b.uses - a.uses })
	keys, values := make([]string, len(m.patterns)), make([]int, len(m.patterns))
	for i, p := range m.patterns {
		keys[i], values[i] = p.key, int(p.action)
	}
	trie, err := text.NewTrie(keys, values)
	if err != nil {
		return nil, err
	}
	classes := slices.Clone(m.classes)
	for id := range lexicon.ID(lex.IDs()) {
		classes = append(classes, m.classes[lex.Analysis(id).Tag()])
	}
	return newModel(lex.Lexicon, trie, classes), nil
}

// classify sets the class of each tag: its part of speech and conjugation form. It returns which tags the corpus has.
func (m *miner) classify(c *corpus.Corpus) (seen []bool) {
	lex := m.lexicon
	seen, m.classes = make([]bool, len(lex.Tags)), make([]uint8, len(lex.Tags))
	for _, s := range c.Sentences {
		for _, w := range s.Words {
			seen[lex.Analysis(lex.IDOf(s, w)).Tag()] = true
		}
	}
	numbers := map[[2]string]uint8{{string(rune(0)), ""}: 0}
	for tag := range lex.Tags {
		key := [2]string{string(rune(lex.Groups[tag])), lex.Value(tag, "cform")}
		if _, ok := numbers[key]; !ok && seen[tag] && len(numbers) < maxClasses {
			numbers[key] = uint8(len(numbers))
		}
	}
	for tag := range lex.Tags {
		m.classes[tag] = numbers[[2]string{string(rune(lex.Groups[tag])), lex.Value(tag, "cform")}]
	}
	return seen
}

func (m *miner) action(chars []rune, id lexicon.ID) action {
	analysis := int(id) + len(m.classes)
	// A pattern stands for every number of its shape, and so cannot have the analysis of one.
	if tag := m.lexicon.Analysis(id).Tag(); id == lexicon.Bare(tag) || slices.ContainsFunc(chars, func(r rune) bool { return fold(r) == '0' }) {
		analysis = tag
	}
	return action(analysis)<<analysisShift | action(len(chars))
}

func (m *miner) addText(chars []rune) (origin int32) {
	origin = int32(len(m.text))
	for _, r := range chars {
		m.text = append(m.text, fold(r))
	}
	m.text = append(m.text, end)
	return origin
}

func (m *miner) addSentences(sentences []*corpus.Sentence, weight uint8) {
	type use struct {
		tags *corpus.Tags
		word string
	}
	ids := map[use]lexicon.ID{}
	for _, s := range sentences {
		origin, class, lastEnd := m.addText(s.Text.Runes), uint8(0), 0
		for _, w := range s.Words {
			key := use{w.Tags, string(s.Chars(w))}
			id, ok := ids[key]
			if !ok {
				id = m.lexicon.IDOf(s, w)
				ids[key] = id
			}
			if w.Start != lastEnd {
				class = 0
			}
			if w.End-w.Start <= maxLength && !w.Invented {
				m.occurrences = append(m.occurrences, occurrence{at: origin + int32(w.Start), action: m.action(s.Chars(w), id), class: class, weight: weight})
			}
			class, lastEnd = m.classes[m.lexicon.Analysis(id).Tag()], w.End
		}
	}
}

func (m *miner) addRaw(ctx context.Context, job sdk.Job) error {
	const documents = 20000
	for done := 0; done < len(job.Raw) && ctx.Err() == nil; done += documents {
		job.Report(sdk.Progress{Stage: "reading raw text", Done: done, Total: len(job.Raw)})
		docs := job.Raw[done:min(done+documents, len(job.Raw))]
		if slices.ContainsFunc(docs, func(doc *sdk.Document) bool { return doc.Layer("tokens") == nil }) {
			return errors.New("the raw corpus has no tokens to learn from; give it `prepare: tag` in a recipe")
		}
		read, err := corpus.Read(sdk.Job{Train: docs})
		if err != nil {
			return err
		}
		m.addSentences(read.Sentences, teacherWeight)
	}
	return ctx.Err()
}

// addDictionary adds each word of the lexicon, but for those whose likeliest tag the corpus never has, such as the stem of a verb.
func (m *miner) addDictionary(seen []bool) {
	lex, isTagged := m.lexicon, slices.Contains(seen[1:], true)
	for key, entry := range lex.Trie.All() {
		class := lex.Classes[entry]
		if class == 0 || class.Seen() || strings.HasPrefix(key, " ") || utf8.RuneCountInString(key) > maxLength || strings.ContainsAny(key, "0123456789") {
			continue
		}
		if chars := []rune(key); !isTagged || seen[class.Tag()] {
			m.occurrences = append(m.occurrences, occurrence{at: m.addText(chars), action: m.action(chars, lex.Likeliest(chars, false)), weight: dictionaryWeight})
		}
	}
}

// mine adds the patterns for some occurrences whose text agrees up to a depth, and to which a shorter pattern gives a rule.
func (m *miner) mine(ctx context.Context, occurrences []occurrence, depth int32, inForce rule) {
	if len(occurrences) > 10000 && ctx.Err() != nil {
		return
	}
	if better, ok := m.improve(occurrences, depth, inForce); ok {
		inForce = better
		m.add(m.text[occurrences[0].at:][:depth], better, len(occurrences))
	}
	missed := 0
	for i := range occurrences {
		o := &occurrences[i]
		if o.next = m.text[o.at+depth]; o.next != end && inForce.after(o.class) != o.action {
			missed += int(o.weight)
			// A word that has not ended yet may get a pattern however rare it is.
			if o.weight == dictionaryWeight {
				missed += leastGain
			}
		}
	}
	if missed < leastGain || depth == longestPattern {
		return
	}
	slices.SortFunc(occurrences, func(a, b occurrence) int { return cmp.Compare(a.next, b.next) })
	for len(occurrences) > 0 {
		count := 1
		for count < len(occurrences) && occurrences[count].next == occurrences[0].next {
			count++
		}
		if occurrences[0].next != end {
			m.mine(ctx, occurrences[:count], depth+1, inForce)
		}
		occurrences = occurrences[count:]
	}
}

func (m *miner) add(chars []rune, r rule, uses int) {
	key := string(chars)
	if len(r.exceptions) > 0 {
		r.action |= hasExceptions
	}
	m.patterns = append(m.patterns, pattern{key, r.action, uses})
	for _, e := range r.exceptions {
		m.patterns = append(m.patterns, pattern{key + string(firstClassChar+rune(e.class)), e.action, uses})
	}
}

// A vote is an action, above a class (8 bits) and a weight (8 bits).
type vote uint64

func (v vote) action() action { return action(v >> 16) }
func (v vote) class() uint8   { return uint8(v >> 8) }
func (v vote) weight() int    { return int(uint8(v)) }

// improve returns the best rule for the occurrences whose word ends within a depth, if that gains enough on the rule in force.
func (m *miner) improve(occurrences []occurrence, depth int32, inForce rule) (best rule, ok bool) {
	m.votes = m.votes[:0]
	before, missed, needed := 0, false, leastGain
	for _, o := range occurrences {
		if o.action.length() > depth {
			continue
		}
		m.votes = append(m.votes, vote(o.action)<<16|vote(o.class)<<8|vote(o.weight))
		if inForce.after(o.class) == o.action {
			before += int(o.weight)
		} else if missed = true; o.weight == dictionaryWeight {
			needed = dictionaryWeight
		}
	}
	if !missed {
		return best, false
	}
	slices.Sort(m.votes)
	// usual holds the weight of the best action after each class, and top that of the class's own best.
	var usual, current, top [maxClasses]int32
	var topAction [maxClasses]action
	after := 0
	for votes := m.votes; len(votes) > 0; clear(current[:]) {
		a, total := votes[0].action(), 0
		for ; len(votes) > 0 && votes[0].action() == a; votes = votes[1:] {
			class := votes[0].class()
			total, current[class] = total+votes[0].weight(), current[class]+int32(votes[0].weight())
			if current[class] > top[class] {
				top[class], topAction[class] = current[class], a
			}
		}
		if total > after {
			best.action, after, usual = a, total, current
		}
	}
	for class, weight := range top {
		if gain := int(weight - usual[class]); gain > leastGain {
			best.exceptions, after = append(best.exceptions, exception{uint8(class), topAction[class]}), after+gain-leastGain
		}
	}
	return best, after-before >= needed
}

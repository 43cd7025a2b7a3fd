package drug

import (
	"math/bits"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk/learn"
)

// around returns the bounds of the mentions that a decision about mention i sees.
func (p *passage) around(i int) (start, end int) {
	return max(0, i-window), min(len(p.mentions), i+window)
}

// candidates returns the drugs that a finding may be linked from: the nearest mention of each.
func (p *passage) candidates(to int) (drugs []int) {
	start, end := p.around(to)
	for i := start; i < end; i++ {
		if p.mentions[i].drug != nil && p.nearest(i, to) == i {
			drugs = append(drugs, i)
		}
	}
	return drugs
}

// nearest returns the mention of the same drug as mention from that is nearest to mention to. One in the same sentence is nearer than any other.
func (p *passage) nearest(from, to int) int {
	distance := func(i int) int {
		d := p.mentions[i].at - p.mentions[to].at
		if d = max(d, -d); p.sentence(i) != p.sentence(to) {
			d += len(p.words)
		}
		return d
	}
	best := from
	start, end := p.around(to)
	for i := start; i < end; i++ {
		if p.mentions[i].identity == p.mentions[from].identity && (distance(i) < distance(best) || distance(i) == distance(best) && i < best) {
			best = i
		}
	}
	return best
}

// place says how a drug and a finding stand: in one sentence, in neighbouring ones or further apart, and which comes first.
// Where they are not in one sentence, it also says whether the note is about the drug, and whether the story names it.
func (p *passage) place(from, to int) learn.Key {
	sentences := max(p.sentence(to)-p.sentence(from), p.sentence(from)-p.sentence(to))
	if p.mentions[from].isListed && sentences > 0 {
		return p.topic(from).With(3)
	}
	return learn.Key(min(sentences, 2)).With(flag(from < to))
}

// rivals counts the other drugs, or lists of them, that the story names between a drug and a finding.
func (p *passage) rivals(from, to int) (inSentence, all learn.Key) {
	for i := min(from, to) + 1; i < max(from, to); i++ {
		if other := p.mentions[i]; other.drug != nil && !other.isListed && other.first != p.mentions[from].first && other.effects != p.mentions[from].effects {
			if all = 1; p.sentence(i) == p.sentence(to) {
				inSentence = 1
			}
		}
	}
	return inSentence, all
}

// drugFeatures are those for which drug a finding is linked from, given that it is linked. A patient who says
// "since I started this medicine" means the drug that the note is about, however far back it stands.
func (p *passage) drugFeatures(from, to int) features {
	drug, finding := p.mentions[from], p.mentions[to]
	place, topic, usual := p.place(from, to), p.topic(from), drug.effects.of(finding.finding)
	nearRivals, rivals := p.rivals(from, to)
	// Another drug may be as well known for the finding, and the story may speak of this one by its class.
	var usualRival, namedByClass, inStory learn.Key
	start, end := p.around(to)
	for i, other := range p.mentions[start:end] {
		switch {
		case other.drug == nil:
		case other.effects == drug.effects && other.effects != nil && other.drug.Generic == nil && drug.drug.Generic != nil:
			namedByClass = 1
		case other.identity != drug.identity && other.effects.of(finding.finding) == causes:
			usualRival = max(usualRival, 1+flag(p.topic(start+i) == title))
		}
		if other.drug != nil && !other.isListed && other.identity != drug.identity && other.drug.Generic != nil {
			inStory = 1
		}
	}
	var f features
	f.add(1, place)
	f.add(2, place, nearRivals, rivals)
	f.add(3, place, topic)
	f.add(4, topic, flag(drug.isListed), inStory)
	f.add(5, place, flag(drug.first < drug.last))
	f.add(6, learn.String(string(drug.drug.Kind)))
	f.add(7, usual)
	f.add(8, usual, place)
	f.add(9, usual, topic, usualRival)
	f.add(10, namedByClass, usual)
	f.add(11, namedByClass, flag(drug.isListed))
	f.add(12, topic, rivals)
	f.add(13, usual, usualRival)
	if !drug.isListed {
		f.addCues(place.With(20), p, drug.last, forward)
		f.addCues(place.With(21), p, drug.first, backward)
		f.addNeighbours(place.With(22), p, drug.last, forward, 3)
		f.addNeighbours(place.With(23), p, drug.first, backward, 2)
		f.addNeighbours(24, p, drug.last, forward, 3)
	}
	if p.sentence(from) == p.sentence(to) {
		left, right := min(drug.last, finding.last), max(drug.first, finding.first)
		f.add(25, place, p.cuesBetween(left, right))
		f.add(26, place, learn.Key(bits.Len(uint(max(0, right-left)))))
		f.addNeighbours(place.With(27), p, finding.last, forward, 3)
		f.addNeighbours(place.With(28), p, finding.first, backward, 3)
	} else {
		f.addStory(topic.With(29), p, finding.first, backward)
	}
	return f
}

// linkFeatures are those for whether a finding is linked from the drug that was chosen for it.
func (p *passage) linkFeatures(from, to int) features {
	finding := p.mentions[to]
	f := p.drugFeatures(from, to)
	usual := p.mentions[from].effects.of(finding.finding)
	// reach says whether the two are in one sentence, and if not, whether the note has a drug for its title.
	reach := learn.Key(0)
	if p.sentence(from) != p.sentence(to) {
		reach = 1 + flag(p.hasTitle)
	}
	context := learn.String(finding.finding.Certainty).With(learn.String(finding.finding.Subject)).With(learn.String(finding.finding.Time))
	f.add(100, reach)
	f.add(101, context)
	f.add(102, context, reach, usual)
	f.add(103, reach, p.words[finding.at].section)
	for _, concept := range finding.finding.Concepts {
		f.add(104, learn.String(concept))
	}
	for _, template := range []learn.Key{0, reach + 1} {
		f.addCues(template.With(105), p, finding.first, backward)
		f.addCues(template.With(106), p, finding.last, forward)
		f.addNeighbours(template.With(107), p, finding.first, backward, 3)
		f.addNeighbours(template.With(108), p, finding.last, forward, 3)
	}
	f.addCues(reach.With(109), p, p.sentenceEdge(finding.first, backward), backward)
	f.addCues(reach.With(110), p, p.sentenceEdge(finding.last, forward), forward)
	if reach > 0 {
		f.addStory(reach.With(111), p, finding.first, backward)
		f.addStory(reach.With(112), p, finding.last, forward)
	}
	// A finding that a drug of the note treats, or that the note has already named, is less likely to be new.
	var treated, repeated, neighbours learn.Key
	start, end := p.around(to)
	for i, other := range p.mentions[start:end] {
		switch {
		case other.drug != nil:
			treated |= flag(other.effects.of(finding.finding) == treats)
		case start+i == to:
		case start+i < to && slices.ContainsFunc(other.finding.Concepts, func(c string) bool { return slices.Contains(finding.finding.Concepts, c) }):
			repeated = 1
		case p.sentence(start+i) == p.sentence(to) && other.finding.Certainty == finding.finding.Certainty:
			neighbours |= 1 << p.mentions[from].effects.of(other.finding)
		}
	}
	f.add(113, reach, usual, treated)
	f.add(114, reach, usual, repeated)
	f.add(115, reach, usual, neighbours)
	f.add(116, reach, usual)
	return f
}

// cuesBetween returns one key for the cues and mentions between two words, in their order.
func (p *passage) cuesBetween(left, right int) (all learn.Key) {
	for i := left + 1; i < min(right, left+window); i++ {
		if key := p.key(i); p.words[i].isCue || key == drugWord || key == findingWord {
			all = all.With(key)
		}
	}
	return all
}

package lexicon

import "unsafe"

// A Source is how a dictionary knows a word.
type Source uint8

// The sources, from the least trusted.
const (
	NoSource Source = iota
	Acquired        // gathered from text by a program
	Core            // edited
)

// A Class is all that the word cutter knows of a string, in ClassBits bits; 0 is a string that is no word.
// From the low bits up: the tag of its likeliest analysis (12), that tag's group (8), its
// Source (2), the corpus's evidence that it is a word (4), and its cost in the dictionary (3).
type Class uint32

// ClassBits is the number of bits that a Class uses.
const ClassBits = 29

// The fields of a Class, as masks.
const (
	TagField      Class = 1<<12 - 1
	GroupField    Class = 0xFF << 12
	SourceField   Class = 3 << 20
	EvidenceField Class = 15 << 22
	CostField     Class = 7 << 26
)

// firstSeenEvidence is the least evidence of a string that the corpus has as a word.
const firstSeenEvidence = 4

func newClass(tag int, group uint8, source Source, evidence, cost int) Class {
	return min(Class(tag), TagField) | Class(group)<<12 | Class(source)<<20 | Class(evidence)<<22 | Class(cost)<<26
}

// Tag returns that of the word's likeliest analysis.
func (c Class) Tag() int { return int(c & TagField) }

// Source returns how the dictionary knows the word.
func (c Class) Source() Source { return Source(c & SourceField >> 20) }

// Seen reports whether the corpus has the word.
func (c Class) Seen() bool { return c&EvidenceField>>22 >= firstSeenEvidence }

func (c Class) cost() int { return int(c & CostField >> 26) }

// An Analysis is one way to tag a word. From the low bits up: its tag (16), the rules for its
// lemma (19) and its reading (20), its prior (7), and whether it is hidden and is its word's last.
type Analysis uint64

const (
	maxTags  = 1 << 16
	maxRules = 1 << 19

	// lexemeReading stands for the rule of the word's lexeme. It lets the forms of different words have the same analyses.
	lexemeReading = 1<<20 - 1

	hiddenBit Analysis = 1 << 62
	lastBit   Analysis = 1 << 63
)

// Tag returns an index into the lexicon's Tags.
func (a Analysis) Tag() int { return int(a & 0xFFFF) }

func (a Analysis) lemma() int   { return int(a >> 16 & (1<<19 - 1)) }
func (a Analysis) reading() int { return int(a >> 35 & (1<<20 - 1)) }

// Prior says, from its low bits up, how the dictionary ranks the analysis (2), how often
// the corpus has the word (2), and what share of those had this analysis (3).
func (a Analysis) Prior() uint32 { return uint32(a >> 55 & 0x7F) }

// Frequent reports whether the corpus has the analysis's word often.
func (a Analysis) Frequent() bool { return a.Prior()>>2&3 == 3 }

// Hidden reports an analysis that is not to be chosen. It keeps its place, which weights depend on.
func (a Analysis) Hidden() bool { return a&hiddenBit != 0 }

// Sole reports whether the first analysis of a word is its only one, and may be chosen.
func (a Analysis) Sole() bool { return a&(hiddenBit|lastBit) == lastBit }

func (a Analysis) last() bool { return a&lastBit != 0 }

// recast views a slice as another type of the same size.
func recast[To, From ~uint32 | ~uint64](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

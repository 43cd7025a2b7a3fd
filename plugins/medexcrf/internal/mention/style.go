package mention

import (
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/feature"
	"github.com/kaiseki-nlp/kaiseki/plugins/medexcrf/internal/lexicon"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// In a report a mention can be a long phrase, such as 脱水による腎障害 or 転移を疑う所見, as the corpus has it. In a
// note that would hide two findings in one span, with one certainty and no code. So the words of
// a note have features of their own, which start from these weights on covering a character.
var notePriors = map[lexicon.Class]float32{
	dotBetweenNames: 4, lexicon.Finding: 1, lexicon.Complaint: 1,
	lexicon.Link: -3, lexicon.Particle: -3, lexicon.Verb: -3, lexicon.Denial: -4, lexicon.Class(text.Space): -3,
	lexicon.Course: -2, lexicon.Degree: -1, lexicon.Plain: -1.5, lexicon.Medicine: -2, lexicon.Test: -1,
	lexicon.Class(text.Hiragana): -1,
}

// dotBetweenNames is the class, here only, of the dot in 悪心・嘔吐.
const dotBetweenNames = lexicon.Class(255)

func endsName(class lexicon.Class) bool { return lexicon.Finding <= class && class <= lexicon.Change }

func noteKey(class lexicon.Class) feature.Key { return key(60, feature.Key(class), 0) }

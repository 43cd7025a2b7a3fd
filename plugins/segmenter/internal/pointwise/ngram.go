package pointwise

import (
	"math/bits"

	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// An n-gram around character i has a row of weights, one for each of the gaps before
// characters i-2 to i+3. A row is those six bytes, then 16 bits that check whose row it is.
const (
	lanes     = 6
	templates = 5
	// laneOffset is the lane of the gap before the character itself.
	laneOffset = 2
)

// templateLanes says which lanes each template learns, so that it sees three characters to each side of a gap.
var templateLanes = [templates][2]int{{0, 6}, {1, 6}, {1, 5}, {1, 5}, {1, 5}}

// A char is a character with its type above it; 0 lies beyond the sentence.
type char uint64

const typeShift = 21

func charAt(t *text.Normalized, i int) char {
	if uint(i) >= uint(len(t.Runes)) {
		return 0
	}
	return char(t.Runes[i]) | char(t.Types[i]+1)<<typeShift
}

func (c char) kind() uint64 { return uint64(c >> typeShift) }

// ngrams returns the hashes of what stands around character b: itself, its bigram with
// the next, its trigram, the three types, and itself between the types of its neighbours.
func ngrams(a, b, c char) (unigram, bigram, trigram, types, framed uint64) {
	const runeMask = 1<<typeShift - 1
	frame := a.kind()<<32 | c.kind()<<36
	return mix(uint64(b) | 1<<60), mix(uint64(b) | uint64(c)<<26 | 2<<60),
		mix(uint64(a&runeMask) | uint64(b&runeMask)<<21 | uint64(c&runeMask)<<42 | 1<<63),
		mix(frame | b.kind() | 3<<60), mix(frame | uint64(b) | 4<<60)
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, 0x9E3779B97F4A7C15)
	return high ^ low
}

// A bucket holds the rows of two n-grams.
type bucket [2]uint64

func bucketOf(hash uint64, buckets int) int { return int(hash >> 32 * uint64(buckets) >> 32) }

func checkOf(hash uint64) uint16 { return uint16(hash >> 16) }

// rowOf returns an n-gram's weights, each plus 128.
func rowOf(table []bucket, hash uint64) uint64 {
	b, check := &table[bucketOf(hash, len(table))], checkOf(hash)
	first, second, row := b[0], b[1], uint64(0)
	if uint16(first>>48) == check {
		row = first
	}
	if uint16(second>>48) == check {
		row = second
	}
	return row ^ 0x808080808080
}

// scoreNgrams sets the score of the gap before each character. The lanes are added side by side, as
// 16-bit fields of one word for the even lanes and one for the odd, which swap at each step.
func scoreNgrams(table []bucket, t *text.Normalized, scores []int32) {
	const fields = 0x00FF00FF00FF
	var even, odd uint64
	var a, b, c char
	for i := -2; i < len(scores)+laneOffset; i++ {
		h0, h1, h2, h3, h4 := ngrams(a, b, c)
		r0, r1, r2, r3, r4 := rowOf(table, h0), rowOf(table, h1), rowOf(table, h2), rowOf(table, h3), rowOf(table, h4)
		even += r0&fields + r1&fields + r2&fields + r3&fields + r4&fields
		odd += r0>>8&fields + r1>>8&fields + r2>>8&fields + r3>>8&fields + r4>>8&fields
		if gap := i - laneOffset; gap > 0 {
			scores[gap] = int32(uint16(even)) - 128*lanes*templates
		}
		even, odd = odd, even>>16
		a, b, c = b, c, charAt(t, i+2)
	}
}

package pointwise

import (
	"math/bits"
	"unsafe"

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
func ngrams(a, b, c char) [templates]uint64 {
	return [...]uint64{unigram(b), bigram(b, c), trigram(a, b, c), kinds(a, b, c), framed(a, b, c)}
}

const runeMask = 1<<typeShift - 1

func unigram(b char) uint64   { return mix(uint64(b) | 1<<60) }
func bigram(b, c char) uint64 { return mix(uint64(b) | uint64(c)<<26 | 2<<60) }
func trigram(a, b, c char) uint64 {
	return mix(uint64(a&runeMask) | uint64(b&runeMask)<<21 | uint64(c&runeMask)<<42 | 1<<63)
}
func kinds(a, b, c char) uint64  { return mix(a.kind()<<32 | c.kind()<<36 | b.kind() | 3<<60) }
func framed(a, b, c char) uint64 { return mix(a.kind()<<32 | c.kind()<<36 | uint64(b) | 4<<60) }

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, 0x9E3779B97F4A7C15)
	return high ^ low
}

// A bucket holds the rows of two n-grams.
type bucket [2]uint64

func bucketOf(hash uint64, buckets int) int { return int(hash >> 32 * uint64(buckets) >> 32) }

func checkOf(hash uint64) uint16 { return uint16(hash >> 16) }

// noWeights is a row whose weights are all 0, in the form that rowOf returns.
const noWeights = 0x808080808080

// rowOf returns an n-gram's weights, each plus 128. The table is not empty.
func rowOf(table []bucket, hash uint64) uint64 {
	// bucketOf is always in bounds, and a check here would show.
	b := (*bucket)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(table)), 16*bucketOf(hash, len(table))))
	// This clears the check of the right row, and of no other.
	mask := hash>>16<<48 | noWeights
	row := min(b[0]^mask, b[1]^mask)
	if row>>48 != 0 {
		row = noWeights
	}
	return row
}

// An ngramScorer is a table of n-grams, with the rows of the types laid out to need no hashing.
type ngramScorer struct {
	ngrams  []bucket
	ofKinds [1 << 12]uint64
}

// index fills in what follows from the table, whenever that has changed.
func (s *ngramScorer) index() {
	for i := range char(len(s.ofKinds)) {
		s.ofKinds[i] = rowOf(s.ngrams, kinds(i>>8<<typeShift, i>>4&15<<typeShift, i&15<<typeShift))
	}
}

// sumRows sets rows[i] to the summed weights of the n-grams around chars[i+1], with the lanes
// side by side as 16-bit fields: the even ones in one word, and the odd ones in another.
func (s *ngramScorer) sumRows(rows [][2]uint64, chars []char) {
	const fields = 0x00FF00FF00FF
	table, chars := s.ngrams, chars[:len(rows)+2]
	for i := range rows {
		a, b, c := chars[i], chars[i+1], chars[i+2]
		r := s.ofKinds[(a.kind()<<8|b.kind()<<4|c.kind())%uint64(len(s.ofKinds))]
		all, even := r, r&fields
		r = rowOf(table, unigram(b))
		all, even = all+r, even+r&fields
		r = rowOf(table, bigram(b, c))
		all, even = all+r, even+r&fields
		r = rowOf(table, trigram(a, b, c))
		all, even = all+r, even+r&fields
		r = rowOf(table, framed(a, b, c))
		all, even = all+r, even+r&fields
		rows[i] = [2]uint64{even, (all - even) >> 8}
	}
}

// ngramScratch is the memory that score reuses.
type ngramScratch struct {
	chars []char
	rows  [][2]uint64
}

// score sets the score of the gap before each character but the first.
func (s *ngramScorer) score(buffer *ngramScratch, t *text.Normalized, scores []int32) {
	const margin = laneOffset + 1
	buffer.chars, buffer.rows = resize(buffer.chars, t.Len()+2*margin+1), resize(buffer.rows, len(scores)+2*laneOffset)
	chars := buffer.chars[margin:]
	for i, r := range t.Runes {
		chars[i] = char(r) | char(t.Types[i]+1)<<typeShift
	}
	*(*[margin]char)(buffer.chars), *(*[margin + 1]char)(chars[t.Len():]) = [margin]char{}, [margin + 1]char{}
	s.sumRows(buffer.rows, buffer.chars)
	// The two words swap at each step, as each lane moves one gap nearer.
	var even, odd uint64
	for _, row := range buffer.rows[:2*laneOffset] {
		even, odd = odd+row[1], (even+row[0])>>16
	}
	for gap, row := range buffer.rows[2*laneOffset:] {
		scores[gap] = int32(uint16(even+row[0])) - 128*lanes*templates
		even, odd = odd+row[1], (even+row[0])>>16
	}
}

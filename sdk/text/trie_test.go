package text

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func randomText(random *rand.Rand, alphabet []rune, most int) []rune {
	text := make([]rune, random.IntN(most+1))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return text
}

func TestTrieMatchesMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	alphabet := []rune("\x00aあ熱発𠮷\U0010FFFF病痛頭")
	for _, size := range []int{0, 1, 30, 5000} {
		var keys []string
		want := map[string]int{}
		for i := range size {
			key := string(randomText(random, alphabet[:len(alphabet)-1], 6))
			keys = append(keys, key)
			if _, ok := want[key]; !ok {
				want[key] = i
			}
		}
		built, err := NewTrie(keys, nil)
		if err != nil {
			t.Fatal(err)
		}
		trie, err := LoadTrie(slices.Clone(built.Data()))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, maps.Collect(trie.All())); diff != "" {
			t.Fatalf("All of %d keys: %s", size, diff)
		}
		for range 2000 {
			text := randomText(random, alphabet, 7)
			prefixes := map[int]int{}
			for i := range text {
				if value, ok := want[string(text[:i+1])]; ok {
					prefixes[i+1] = value
				}
			}
			if got := maps.Collect(trie.Prefixes(text)); !maps.Equal(got, prefixes) {
				t.Fatalf("Prefixes(%q) = %v, want %v", string(text), got, prefixes)
			}
			value, ok := trie.Lookup(text)
			if wantValue, wantOK := want[string(text)]; ok != wantOK || ok && value != wantValue {
				t.Fatalf("Lookup(%q) = %d, %v, want %d, %v", string(text), value, ok, wantValue, wantOK)
			}
		}
	}
}

func TestTrieRefusesWhatItCannotHold(t *testing.T) {
	if _, err := NewTrie([]string{"熱"}, []int{MaxTrieValue + 1}); err == nil {
		t.Error("a value past MaxTrieValue was accepted")
	}
	if _, err := LoadTrie([]uint64{1, 2, 3}); err == nil {
		t.Error("a truncated trie was loaded")
	}
}

func TestEqualBranchesAreStoredOnce(t *testing.T) {
	var keys []string
	var shared []int
	for stem := range rune(2000) {
		for i, ending := range []string{"む", "んだ", "んだら", "まない", "みます"} {
			keys, shared = append(keys, string('一'+stem)+ending), append(shared, i)
		}
	}
	small, err := NewTrie(keys, shared)
	large, largeErr := NewTrie(keys, nil)
	if err != nil || largeErr != nil || 2*len(small.Data()) > len(large.Data()) {
		t.Fatalf("the trie has %d slots with shared values, and %d without: %v, %v", len(small.Data()), len(large.Data()), err, largeErr)
	}
	all := maps.Collect(small.All())
	for i, key := range keys {
		node := small.Root()
		for _, r := range key {
			node = small.Next(node, small.Code(r))
		}
		if value, _ := node.Value(); value != shared[i] || all[key] != shared[i] || len(all) != len(keys) || small.Next(node, small.Code('一')) != 0 {
			t.Fatalf("%s has the value %d, and %d among all %d keys; want %d", key, value, all[key], len(all), shared[i])
		}
	}
}

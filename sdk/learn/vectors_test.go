package learn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/modelfile"
	"github.com/kaiseki-nlp/kaiseki/sdk/nn"
)

func readVectors(t *testing.T, content string) (*Vectors, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadVectors(t.Context(), path, 3)
}

func TestVectorsAreReadAsPeopleSaveThem(t *testing.T) {
	const clean = "犬 2 -2\nＣＴ 3 3\nイヌ 2 -2\n猫 1 0\n"
	for name, content := range map[string]string{
		"no header": clean, "a header": "4 2\n" + clean, "a byte order mark": "\ufeff" + clean, "CRLF and trailing spaces": strings.ReplaceAll(clean, "\n", " \r\n"),
	} {
		v := reloaded(must(readVectors(t, content)), LoadVectors)
		got := make([]float32, v.Width())
		if v.Read(got, v.Find(String("犬"))); !slices.Equal(got, []float32{1, -1}) {
			t.Errorf("%s: got %v", name, got)
		}
		if rows := []int{v.Find(String("イヌ")), v.Find(String("CT")), v.Find(String("猫"))}; !slices.Equal(rows, []int{0, 1, -1}) {
			t.Errorf("%s: got the rows %v, want a shared one, a normalised word's, and none past the limit", name, rows)
		}
	}
	for content, want := range map[string]string{"": "no vector", "犬 1 2\n猫 1\n": ":2:", "犬 1 NaN\n": ":1:"} {
		if _, err := readVectors(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", content, err, want)
		}
	}
}

func TestSavedParamsComeBackClose(t *testing.T) {
	params, f := nn.NewParams(1), modelfile.New("test", "test", 1, sdk.Source{})
	want := params.Matrix("w", 3, 5, 1).Tensor().Float32s()
	SaveParams(f, params)
	for i, got := range nn.LoadParams(must(ExpandParams(f))).Matrix("w", 3, 5, 1).Tensor().Float32s() {
		if d := got - want[i]; max(d, -d) > 0.004 {
			t.Errorf("weight %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestAliasFillsOnlyTheGaps(t *testing.T) {
	v, err := readVectors(t, "林檎 1 0\n柿 0 1\n")
	if err != nil {
		t.Fatal(err)
	}
	v.Alias(map[string][]string{"りんご": {"リンゴ", "林檎"}, "柿": {"林檎"}, "なし": {"梨"}})
	for word, want := range map[string]int{"りんご": 0, "林檎": 0, "柿": 1, "なし": -1} {
		if got := v.Find(String(word)); got != want {
			t.Errorf("%s has row %d, want %d", word, got, want)
		}
	}
}

//go:build ci

package dates

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc"
	"github.com/kaiseki-nlp/kaiseki/sdk/sdktest"
)

func launch(t *testing.T) *rpc.Client {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("protoc", "-I../../../sdk/rpc", "--python_out="+dir, "kaiseki.proto").CombinedOutput(); err != nil {
		t.Fatalf("protoc: %v\n%s", err, out)
	}
	client, err := rpc.Launch(t.Context(), rpc.Command{Path: filepath.Join(dir, "kaiseki-dates")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func TestConformance(t *testing.T) { sdktest.Run(t, launch(t)) }

func TestDates(t *testing.T) {
	model, err := launch(t).Open(t.Context(), sdk.Config{})
	if err != nil {
		t.Fatal(err)
	}
	docs := []*sdk.Document{
		{Text: "令和元年５月１日に入院、2019/6/3に退院。"},
		{Text: "2023年2月30日、電話は0123-45-6789。"},
		{Text: "𠮷田さんはS45.12.8生まれ。"},
	}
	if err := model.Annotate(t.Context(), docs); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, doc := range docs {
		for date := range doc.Layer("dates").All() {
			got = append(got, date.Text()+" "+date.String("iso"))
		}
	}
	if want := []string{"令和元年５月１日 2019-05-01", "2019/6/3 2019-06-03", "S45.12.8 1970-12-08"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

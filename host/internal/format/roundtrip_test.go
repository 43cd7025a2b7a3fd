package format

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

var (
	awkwardWords = []string{
		"熱", "が", "𠮷田", "👨‍👩‍👧", "*", "+", "#", "@", "EOS", "_", "\"", "<", ">", "&", "&amp;", "<P>", "</N>", "/", `\`, `\␣`, `\t`, `\s`, "|", "-", "?", "a-b",
		"熱-が", "a|b", "=", "%", "%20", ";;", ",", "1D", "New York", "_x000D_", "]]>", "か\u3099", "\uFA19",
	}
	awkwardGaps = []string{"", "", "", " ", "  ", "\t", "　", "\n", "\r\n", "\r", "\u00a0", "\u2028"}
	awkwardIDs  = []string{"1", "d1", "d1-1", "wiki1-2", "IR/1", "患者 1", "a%20b", "..", `"<&`}
)

// awkwardDocument draws a document with the layers of the full pipeline, over words that are some format's syntax.
func awkwardDocument(t *rapid.T, gaps []string) *sdk.Document {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	count := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "") }
	var d corpus.Draft
	sentences, tokens, phrases := d.NewLayer(corpus.SentenceSpec), d.NewLayer(corpus.JumanSpec), d.NewLayer(corpus.PhraseSpec)
	predicates, findings := d.NewLayer(corpus.PredicateSpec), d.NewLayer(corpus.FindingSpec)
	entities := d.NewLayer(corpus.EntitySpec)
	for range count(0, 3) {
		firstToken, firstPhrase := tokens.Len(), phrases.Len()
		for range count(1, 3) {
			first := tokens.Len()
			for range count(1, 3) {
				d.Add(pick(gaps...))
				r := d.Add(pick(awkwardWords...))
				token := tokens.Add(r.Start, r.End).SetString("pos", pick("名詞", "動詞", "助詞", "接頭辞", "接尾辞", "特殊", "a-b c", ""))
				for _, name := range append(corpus.MeCabFeatures[1:], "normal") {
					token.SetString(name, pick("", pick(awkwardWords...)))
				}
			}
			r := sdk.Range{Start: tokens.Ranges()[first].Start, End: d.Text.Len()}
			phrases.Add(r.Start, r.End).SetString("relation", pick("D", "P"))
			if count(0, 2) == 1 {
				_, cut := utf8.DecodeLastRuneInString(d.Text.String())
				if last := tokens.Ranges()[tokens.Len()-1]; last.End-last.Start == cut || count(0, 1) == 1 {
					cut = 0
				}
				entities.Add(r.Start, r.End-cut).SetString("label", pick("PERSON", "人 名", "a:b>|"))
			} else if count(0, 1) == 1 {
				findings.Add(r.Start, r.End).SetString("certainty", pick(layers.Findings.Values["certainty"]...))
			}
		}
		for i := firstPhrase; i < phrases.Len()-1; i++ {
			phrases.At(i).AddLink(sdk.Link{Role: "head", Range: phrases.Ranges()[count(i+1, phrases.Len()-1)]})
		}
		sentences.Add(tokens.Ranges()[firstToken].Start, d.Text.Len())
	}
	d.Add(pick(gaps...))
	for i, r := range tokens.Ranges() {
		if count(0, 3) > 0 {
			continue
		}
		predicate := predicates.Add(r.Start, r.End)
		for _, role := range corpus.PredicateSpec.Roles {
			if target := count(-3, tokens.Len()-1); target >= 0 && target != i {
				predicate.AddLink(sdk.Link{Role: role, Range: tokens.Ranges()[target]})
			}
		}
	}
	d.ID = pick(awkwardIDs...)
	return must(d.Finish())
}

// writeAndRead takes documents through a format and back, by way of files.
func writeAndRead(t testing.TB, name string, docs ...*sdk.Document) []*sdk.Document {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	if name != "brat" {
		must(0, os.WriteFile(path, []byte(write(t, name, docs...)), 0o600))
	} else {
		path = dir
		w := must(NewWriter(io.Discard, stream.WriteOptions{To: name, Path: dir, AddFile: func(name string, content []byte) error {
			return os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}}))
		for _, d := range docs {
			must(0, w.Write(d))
		}
	}
	back, _, err := readAll([]string{path}, stream.ReadOptions{From: name})
	if err != nil {
		t.Fatal(err)
	}
	return back
}

// keeping returns d as sorted JSON, with only those layers, and with no id unless "id" is among them.
func keeping(t testing.TB, d *sdk.Document, kept ...string) string {
	part := &sdk.Document{Text: d.Text, Error: d.Error}
	if slices.Contains(kept, "id") {
		part.ID = d.ID
	}
	for _, l := range d.Layers() {
		if l.Len() > 0 && slices.Contains(kept, l.Spec().Name) {
			part.SetLayer(l)
		}
	}
	return canonical(t, part)
}

func TestFormatsReadBackToTheSameLayers(t *testing.T) {
	must(0, flag.Set("rapid.seed", "1"))
	must(0, flag.Set("rapid.nofailfile", "true"))
	oneLine := slices.DeleteFunc(slices.Clone(awkwardGaps), func(gap string) bool { return strings.ContainsAny(gap, "\r\n") })
	for name, c := range map[string]struct {
		kept string
		gaps []string
	}{
		"jsonl":  {"id sentences tokens phrases predicates entities findings", awkwardGaps},
		"knp":    {"id sentences tokens phrases predicates entities", awkwardGaps},
		"conllu": {"id sentences tokens phrases predicates entities", awkwardGaps},
		"brat":   {"sentences tokens phrases predicates findings", awkwardGaps},
		"kytea":  {"tokens", oneLine},
		"medtxt": {"id findings", awkwardGaps},
		"medex":  {"", oneLine},
		"xlsx":   {"id predicates entities findings", awkwardGaps},
	} {
		t.Run(name, func(t *testing.T) {
			rapid.Check(t, func(rt *rapid.T) {
				docs := []*sdk.Document{awkwardDocument(rt, c.gaps), awkwardDocument(rt, c.gaps)}
				if name == "brat" {
					docs = docs[:1] // a folder has its own order
				}
				for _, d := range docs {
					if name == "kytea" { // whose tags end at the lemma
						clear(d.Layer("tokens").Strings("normal"))
					}
				}
				back := writeAndRead(t, name, docs...)
				if name == "conllu" { // which has no empty sentence
					docs = slices.DeleteFunc(docs, func(d *sdk.Document) bool { return d.Layer("tokens").Len() == 0 })
				}
				if len(back) != len(docs) {
					rt.Fatalf("got %d documents from:\n%s", len(back), write(t, name, docs...))
				}
				for i, d := range docs {
					if diff := cmp.Diff(keeping(t, d, strings.Fields(c.kept)...), keeping(t, back[i], strings.Fields(c.kept)...)); diff != "" {
						rt.Fatalf("%s\n%s", diff, write(t, name, d))
					}
				}
			})
		})
	}
}

func TestBratKeepsAttributesOfEveryType(t *testing.T) {
	d := read(t, "jsonl", strings.Replace(richDocument, `"kind":"人"`, `"kind":"人 名"`, 1))[0]
	equal(t, keeping(t, writeAndRead(t, "brat", d)[0], "theirs"), keeping(t, d, "theirs"))
}

func TestBratFileNamesStayInTheFolderAndApart(t *testing.T) {
	var docs []*sdk.Document
	for _, id := range []string{"../a", "A", "a", "a", "CON", ""} {
		docs = append(docs, &sdk.Document{ID: id})
	}
	equal(t, summary(writeAndRead(t, "brat", docs...)), "A=|_._a=|_=|_CON=|a-2=|a-3=")
}

// fuzzReader checks that whatever a reader accepts is valid, and that every writer can take it.
func fuzzReader(f *testing.F, from string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		docs, _, _ := readAll(nil, stream.ReadOptions{From: from, Stdin: strings.NewReader(data)})
		checkDocuments(t, docs)
	})
}

func checkDocuments(t *testing.T, docs []*sdk.Document) {
	for _, d := range docs {
		line := jsonl.Append(nil, d)
		if back, err := jsonl.Parse(line); err != nil || back.Text != d.Text {
			t.Fatalf("%s does not read back: %v", line, err)
		}
	}
	for _, to := range Writable() {
		if to == "xlsx" {
			continue // slow to start, and its rows are csv's
		}
		w := must(NewWriter(io.Discard, stream.WriteOptions{To: to}))
		for _, d := range docs {
			_ = w.Write(d) // a format may refuse a document, but not panic
		}
		_ = w.Close()
	}
}

func FuzzLines(f *testing.F) { fuzzReader(f, "lines", "熱\r\n\n咳", "\xff\xfea\x00", "a\rb\r") }

func FuzzJSONL(f *testing.F) {
	fuzzReader(f, "jsonl", richDocument, write(f, "jsonl", read(f, "knp", sampleKNP)...), sampleFindings)
}

func FuzzKNP(f *testing.F) {
	fuzzReader(f, "knp", sampleKNP, "# S-ID:d-1 KAISEKI-ID:a KAISEKI-BEFORE:%20\na a a * 0 * 0 * 0 * 0 NIL <KAISEKI-gap:%0A>\nEOS\n")
}

func FuzzNTC(f *testing.F) { fuzzReader(f, "ntc", sampleNTC) }

func FuzzCoNLLU(f *testing.F) {
	fuzzReader(f, "conllu", sampleCoNLLU, write(f, "conllu", read(f, "knp", sampleKNP)...))
}

func FuzzKyTea(f *testing.F) { fuzzReader(f, "kytea", sampleKyTea) }

func FuzzMedEx(f *testing.F) { fuzzReader(f, "medex", sampleMedEx) }

func FuzzMedTxt(f *testing.F) { fuzzReader(f, "medtxt", sampleMedTxt) }

func FuzzTable(f *testing.F) { fuzzReader(f, "csv", "題\nid,text,,a,a\n1,\"熱\n\",x\n2\n") }

func FuzzBrat(f *testing.F) {
	f.Add(sampleBratText, sampleBrat+"#1\tAnnotatorNotes T1\t{\"a\":[\"b\"]}\n#2\tAnnotatorNotes R1\t{\"score\":1}\n")
	f.Fuzz(func(t *testing.T, text, annotations string) {
		docs, _, _ := readAll([]string{folder(t, "x.txt", text, "x.ann", annotations)}, stream.ReadOptions{})
		checkDocuments(t, docs)
	})
}

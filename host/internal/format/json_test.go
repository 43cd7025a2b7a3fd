package format

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
)

const richDocument = `{"id":"007","text":"𠮷田は\"熱\"\n\u0001\u2028","meta":{"ward":"4E","n":12345678901234567890,"deep":{"a":[1,null]}},"label":[1,2],` +
	`"sentences":[{"start":0,"end":6}],"none":[],` +
	`"theirs":[{"start":0,"end":2,"text":"𠮷田","kind":"人","score":0.25,"sure":false,"names":["a","b"]},` +
	`{"start":4,"end":5,"text":"熱","names":[],"links":[{"role":"of","start":0,"end":2,"text":"𠮷田","score":1e-09}]}]}` + "\n"

func TestJSONGoesThroughWhole(t *testing.T) {
	equal(t, write(t, "jsonl", read(t, "jsonl", richDocument)...), richDocument)
}

func TestJSONAsOtherProgramsWriteIt(t *testing.T) {
	d := must(jsonl.Parse([]byte(`{ "x": [ {"end": 2.0, "text": "wrong", "start": 1, "a": null} ],` + "\n" + ` "meta": {"a": [1,` + "\n" + `2]}, "id": 7, "text": "\ud842\udfb7\u71b1" }`)))
	equal(t, string(jsonl.Append(nil, d)), `{"id":"7","text":"𠮷熱","meta":{"a":[1,2]},"x":[{"start":1,"end":2,"text":"熱"}]}`)
}

func TestJSONFileMayBeIndentedOrAnArray(t *testing.T) {
	for data, want := range map[string]string{
		"":   "<nil>",
		"[]": "<nil>",
		"\uFEFF [\n {\"text\":\n\"熱\"},\n {\"id\":7,\"text\":\"咳\"}\n]\n": "1=熱|7=咳<nil>",
		"{\n\"text\":\"熱\"}\n{\"text\":\"咳\"}":                            "1=熱|2=咳<nil>",
		`[{"text":"熱"},3]`: "a.json: document 2: a document must be a JSON object",
		`[{"text":"熱"}`:    "a.json: document 2: the JSON is broken or cut short",
	} {
		docs, _, err := readAll([]string{filepath.Join(folder(t, "a.json", data), "a.json")}, stream.ReadOptions{})
		contains(t, fmt.Sprint(summary(docs), err), want)
	}
}

func TestBadJSONFailsAloneWithoutQuotingTheText(t *testing.T) {
	for line, want := range map[string]string{
		`{"text":秘密}`:                               "broken JSON at character 9",
		`["秘密"]`:                                    "must be a JSON object",
		`{"body":"秘密"}`:                             `no "text"`,
		`{"text":["秘密"]}`:                           `"text" must be a string`,
		`{"text":"秘密\ud83d"}`:                       "surrogate",
		`{"text":"秘密\ud83d\u0041"}`:                 "surrogate",
		`{"text":"秘密\ude2d\ud83d"}`:                 "surrogate",
		`{"text":"秘密","meta":1}`:                    `"meta" must be an object`,
		`{"text":"秘密","x":[{"start":1,"end":3}]}`:   `span 0 of layer "x": it runs from 1 to 3 in a text of 2`,
		`{"text":"秘密","x":[{"start":0.5,"end":1}]}`: "whole numbers",
		`{"text":"秘密","x":[{"start":0,"end":1,"a":1},{"start":0,"end":1,"a":"1"}]}`: "a string here, but a number",
		`{"text":"秘密","x":[{"start":0,"end":1,"links":[{"start":0,"end":1}]}]}`:     `no "role"`,
	} {
		docs := read(t, "jsonl", "\n"+line+"\n"+`{"text":"熱"}`)
		contains(t, summary(docs), "2!standard input:2: ", want, "|3=熱")
		if strings.Contains(docs[0].Error, "秘") {
			t.Errorf("the error quotes the text: %s", docs[0].Error)
		}
	}
}

func FuzzJSONStringsReadBack(f *testing.F) {
	f.Add("a\"\\/\b\f\n\r\t熱𠮷\u2028\u0085")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		var back string
		must(0, json.Unmarshal(jsonl.AppendJSONString(nil, text), &back))
		equal(t, back, text)
	})
}

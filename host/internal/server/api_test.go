package server

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

func TestRepliesEqualRun(t *testing.T) {
	t.Parallel()
	s := start(t, "tag", marksFile)
	few := []string{
		document("太郎は薬を飲んで寝た。発熱はない。"),
		`{"id":"007","text":"𠮷田さんが<b>来た</b>。","meta":{"ward":"4E"},"bed":12}`,
		document(""),
		`{"text":"熱","mine":[{"start":0,"end":1,"kind":"x"}]}`,
	}
	for _, c := range []struct {
		name, source, path string
		lines              []string
	}{
		{"a few", "tag", "/v1/pipelines/tag", few},
		{"one that fails among them", marksFile, marks, append([]string{document("!fail 熱")}, few...)},
		{"so many that they stream", marksFile, marks, slices.Repeat(few, 1000)},
	} {
		run := testprograms.Command(t, "run", c.source, "--from", "jsonl")
		run.Stdin = strings.NewReader(strings.Join(c.lines, "\n"))
		output, _ := run.Output() // a failed document is its exit status too
		want := strings.Split(strings.TrimSpace(string(output)), "\n")
		if len(want) != len(c.lines) {
			t.Fatalf("%s: run wrote %d documents of %d", c.name, len(want), len(c.lines))
		}
		if got := s.post(c.path, "[ "+strings.Join(c.lines, ",\n")+" ]"); got.status != http.StatusOK || got.body != "["+strings.Join(want, ",")+"]\n" {
			t.Errorf("%s: got %d %.500s\nwant %.500s", c.name, got.status, got.body, want)
		}
		if got := s.post(c.path, "\uFEFF"+c.lines[0]); got.body != want[0]+"\n" {
			t.Errorf("%s, the first alone: got %s\nwant %s", c.name, got.body, want[0])
		}
	}
	if got := s.post(marks, " [ ] "); got.body != "[]\n" {
		t.Errorf("an empty array got %q", got.body)
	}
}

func TestOffsetsCountTheUnitThatIsAskedFor(t *testing.T) {
	t.Parallel()
	for unit, place := range map[string]string{"codepoints": `"start":1,"end":2`, "utf16": `"start":2,"end":3`, "bytes": `"start":4,"end":7`} {
		s := start(t, marksFile, "--offsets", unit)
		sent := `{"text":"😭熱","mine":[{` + place + `}]}`
		for _, body := range []string{sent, "[" + sent + "]"} {
			if got := s.post(marks, body); strings.Count(got.body, place+`,"text":"熱"`) != 2 {
				t.Errorf("%s: got %s; want both layers to have %s", unit, got.body, place)
			}
		}
	}
}

func TestBadDocumentInArrayFailsAlone(t *testing.T) {
	t.Parallel()
	got := start(t, marksFile).post(marks, `[7, {"id":"b"}, {"text":"熱"}]`)
	var docs []struct{ ID, Error string }
	if err := json.Unmarshal([]byte(got.body), &docs); err != nil || got.status != http.StatusOK || len(docs) != 3 {
		t.Fatalf("got %d %s", got.status, got.body)
	}
	if !strings.HasPrefix(docs[0].Error, "document 1:") || docs[1].ID != "b" || docs[1].Error == "" || docs[2].ID != "3" || docs[2].Error != "" {
		t.Errorf("got %+v", docs)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile, "--log-level", "trace")
	const secret = "山田さんは肺炎"
	good := document(secret)
	for _, c := range []struct {
		name   string
		got    answer
		status int
		hint   string
	}{
		{"no body", s.post(marks, ""), 400, "empty"},
		{"broken JSON", s.post(marks, `{"text":"`+secret), 400, "broken JSON"},
		{"a broken array", s.post(marks, "["+good+","), 400, "broken JSON"},
		{"two documents", s.post(marks, good+good), 400, "broken JSON"},
		{"Shift_JIS", s.post(marks, "[{\"text\":\"\x94\x4d\"}]"), 400, "UTF-8"},
		{"no text", s.post(marks, `{"txt":"`+secret+`"}`), 400, `no "text"`},
		{"an option", s.post(marks+"?set=fake.layer="+secret, good), 400, "--set"},
		{"a pipeline's file", s.post("/v1/pipelines/testdata%2Fmarks.yaml", good), 404, "choose from marks"},
		{"a pipeline that is not served", s.post("/v1/pipelines/full", good), 404, "choose from marks"},
		{"an unknown address", s.call("GET", "/"+secret, ""), 404, "openapi"},
		{"a file outside the page", s.call("GET", "/page/..%2Fopenapi.yaml", ""), 404, "openapi"},
		{"GET", s.call("GET", marks, ""), 405, "POST"},
		{"a long document", s.post(marks, document(strings.Repeat("a", 8<<20+1))), 413, "8 MiB"},
		{"a long body", s.post(marks, strings.Repeat(" ", maxBodyBytes+1)), 413, "32 MiB"},
		{"gzip", s.post(marks, good, "Content-Encoding", "gzip"), 415, "uncompressed"},
		{"a document that fails", s.post(marks, document("!fail "+secret)), 422, "step fake"},
		{"a document that makes the plugin panic", s.post(marks, document("!panic "+secret)), 422, "3 times"},
		{"a correction outside its note", s.post("/page/recount", `{"text":"`+secret+`","layers":[{"spec":{"name":"a"},"spans":[{"end":99}]}]}`), 400, "corrections"},
		{"a correction of another type", s.post("/page/recount",
			`{"layers":[{"spec":{"name":"a","attributes":[{"name":"n","type":"number"}]},"spans":[{"attributes":{"n":"`+secret+`"}}]}]}`), 400, "corrections"},
		{"corrections longer than the body", s.post("/page/table/marks?to=csv&corrections=999", good), 400, "corrections"},
		{"a foreign host", s.post(marks, good, "Host", "example.com"), 403, "Host"},
		{"a foreign host that starts as ours", s.call("GET", "/", "", "Host", "localhost.example.com"), 403, "Host"},
		{"a foreign origin", s.post(marks, good, "Origin", "https://example.com"), 403, "Origin"},
		{"another port's origin", s.post(marks, good, "Origin", "http://127.0.0.1:1"), 403, "Origin"},
		{"a sandboxed origin", s.post("/page/preview", good, "Origin", "null"), 403, "Origin"},
	} {
		t.Run(c.name, func(t *testing.T) { wantRefusal(t, c.got, c.status, c.hint) })
	}
	if got := s.post(marks, document("!chatter "+secret), "Origin", s.URL); got.status != http.StatusOK {
		t.Errorf("the server's own origin got %d", got.status)
	}
	log, err := s.Stop()
	if err != nil || !strings.Contains(log, "status=422") || strings.Contains(log, "山田") || strings.Contains(log, "%E5") {
		t.Errorf("the server ended with %v; want a log of requests without their text, and got:\n%s", err, log)
	}
}

func TestToken(t *testing.T) {
	t.Parallel()
	const token = "0123456789abcdef"
	s := start(t, marksFile, "--allow-host", "nlp.example", "--token-file", writeFile(t, filepath.Join(t.TempDir(), "token"), "\uFEFF"+token+"\r\n"))
	for _, path := range []string{marks, "/page/preview", "/page/table/marks", "/page/recount"} {
		wantRefusal(t, s.post(path, document("熱")), 401, "Bearer")
		wantRefusal(t, s.post(path, document("熱"), "Authorization", "Bearer "+token[1:]), 401, "Bearer")
	}
	wantRefusal(t, s.call("GET", "/v1/pipelines", ""), 401, "Bearer")
	wantRefusal(t, s.post(marks, document("熱"), "Authorization", "Bearer "+token, "Host", "example.com"), 403, "--allow-host")
	if got := s.post(marks, document("熱"), "Authorization", "Bearer "+token, "Host", "nlp.example:7380"); got.status != http.StatusOK {
		t.Errorf("with the token: %d %s", got.status, got.body)
	}
	if got := s.call("GET", "/healthz", ""); got.body != `{"status":"ok"}`+"\n" {
		t.Errorf("/healthz without the token: %s", got.body)
	}
}

func TestWrongUsageNeverListens(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "unpacked", "terms.csv"), "")
	for hint, args := range map[string][]string{
		"0.0.0.0:0 would let other machines in": {"--listen", "0.0.0.0:0"},
		":0 would let other machines in":        {"--listen", ":0"},
		"--allow-host lets others in":           {"--allow-host", "nlp.example"},
		"at least 16":                           {"--token-file", writeFile(t, filepath.Join(dir, "token"), "\n")},
		"an address and a port":                 {"--listen", "7380"},
		`did you mean "fake"`:                   {"--set", "fak.layer=x"},
		"STEP.KEY=VALUE":                        {"--set", "layer=x"},
		`served as "marks"`:                     {marksFile},
		"named for its encoding":                {"--dictionaries", dir},
	} {
		// The last --set is wrong too, so that a check which let its case through would still open no port.
		cmd := testprograms.Command(t, slices.Concat([]string{"serve", marksFile}, args, []string{"--set", "fake.width=0"})...)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), hint) {
			t.Errorf("%v: exit status %d, %s; want 2 and %q", args, cmd.ProcessState.ExitCode(), output, hint)
		}
	}
}

func TestSetAppliesWhereTheStepIs(t *testing.T) {
	t.Parallel()
	s := start(t, "segment", marksFile, "--set", "fake.layer=letters", "--set", "fake.file="+marksFile)
	const want = `{"name":"marks","description":"Marks each character","plugins":["fake"],"layers":["letters"],"files":["marks.yaml"],` +
		`"offsets":"codepoints","examples":["熱"],"specs":[{"name":"letters","attributes":[{"name":"note","type":"string"}],"roles":[],"schema":{"label":"note",`
	if got := s.call("GET", "/v1/pipelines", ""); !strings.Contains(got.body, want) || !strings.Contains(got.body, `"name":"segment"`) {
		t.Errorf("got %s", got.body)
	}
}

func TestOpenAPIDescribesTheServer(t *testing.T) {
	t.Parallel()
	s := start(t, marksFile)
	body := s.call("GET", "/openapi.json", "").body
	var api struct {
		Info       struct{ Version string }
		Paths      map[string]map[string]struct{ Responses map[string]any }
		Components map[string]map[string]any
	}
	if err := json.Unmarshal([]byte(body), &api); err != nil || api.Info.Version == "" || len(api.Paths) != 3 {
		t.Fatalf("%v in %s", err, body)
	}
	for path, operations := range api.Paths {
		for method, operation := range operations {
			got := s.call(strings.ToUpper(method), strings.Replace(path, "{name}", "marks", 1), document("熱"))
			if got.status != http.StatusOK || operation.Responses[strconv.Itoa(got.status)] == nil {
				t.Errorf("%s %s: %d", method, path, got.status)
			}
		}
	}
	for _, ref := range regexp.MustCompile(`"#/components/(\w+)/(\w+)"`).FindAllStringSubmatch(body, -1) {
		if api.Components[ref[1]][ref[2]] == nil {
			t.Errorf("%s refers to nothing", ref[0])
		}
	}
}

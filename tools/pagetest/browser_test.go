//go:build ci

package pagetest

import (
	"log"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

var browser *rod.Browser

// patience is how long a tab may be in use.
var patience = 2 * time.Minute

func TestMain(m *testing.M) {
	path, found := launcher.LookPath()
	if !found {
		log.Fatal("these tests need chromium on PATH")
	}
	// Chromium's sandbox refuses to run as root.
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("accept-lang", "en")
	defer chromium.Cleanup()
	browser = rod.New().ControlURL(chromium.MustLaunch()).NoDefaultDevice().MustConnect()
	defer browser.MustClose()
	m.Run()
}

// A tab is the page of a server of its own, or a report.
type tab struct {
	*rod.Page
	t      testing.TB
	server *testprograms.Server
}

// open serves pipelines and opens their page.
func open(t testing.TB, args ...string) tab {
	t.Helper()
	return openServer(t, testprograms.Serve(t, testprograms.Command(t, append([]string{"serve"}, args...)...)))
}

func openServer(t testing.TB, server *testprograms.Server) tab {
	t.Helper()
	p := visit(t, server.URL+"/", server.URL+"/")
	p.server = server
	return p
}

// openReport opens a report from disk.
func openReport(t testing.TB, path string) tab {
	t.Helper()
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	return visit(t, address, "null/", address)
}

// visit fails the test if the page ever throws, breaks its content policy, asks for an address that
// starts in any other way than those allowed, or shows a value that a script left undefined.
func visit(t testing.TB, address string, allowed ...string) tab {
	t.Helper()
	private := browser.MustIncognito()
	page := private.MustPage().MustSetViewport(1280, 900, 1, false)
	watched, stop := page.WithCancel()
	var watching sync.WaitGroup
	watching.Go(watched.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			t.Errorf("the page threw %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				t.Error(e.Entry.Text)
			}
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if !slices.ContainsFunc(allowed, func(start string) bool { return strings.HasPrefix(strings.TrimPrefix(e.Request.URL, "blob:"), start) }) {
				t.Errorf("the page asked for %s", e.Request.URL)
			}
		},
	))
	p := tab{t: t, Page: page.Timeout(patience).WithPanic(func(err any) {
		t.Helper()
		t.Fatalf("%v\nThe page says:\n%s", err, page.MustEval(`() => document.body.innerText`))
	})}
	t.Cleanup(func() {
		defer private.MustClose()
		defer watching.Wait()
		defer stop()
		if !t.Failed() {
			p.hasNothingUndefined()
		}
	})
	p.MustNavigate(address).MustWaitLoad()
	return p
}

// hasNothingUndefined looks at all the page's words, folded or not, and at its tooltips and labels.
func (p tab) hasNothingUndefined() {
	p.t.Helper()
	found := p.MustEval(`() => [...document.querySelectorAll("body > :not(script)")].map(e => e.outerHTML).join("")
		.match(/.{0,80}(undefined|NaN|\[object |>null<|>false<).{0,40}/)?.[0] ?? ""`).Str()
	if found != "" {
		p.t.Fatalf("the page has %s", found)
	}
}

// text returns the texts of the visible elements that match, joined by " | ".
func (p tab) text(selector string) string {
	p.t.Helper()
	return p.MustEval(`s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility())
		.map(e => (e.matches("textarea, input") ? e.value : e.getAttribute("aria-label") ?? e.selectedOptions?.[0]?.text ?? e.innerText)
		.replace(/\s+/g, " ").trim()).join(" | ")`, selector).Str()
}

// shows waits until the text of a selector is as wanted.
func (p tab) shows(selector, want string) {
	p.t.Helper()
	p.waitFor(selector, want, func(got string) bool { return got == want })
}

// includes waits until the text of a selector has a part.
func (p tab) includes(selector, part string) {
	p.t.Helper()
	p.waitFor(selector, "…"+part+"…", func(got string) bool { return strings.Contains(got, part) })
}

func (p tab) waitFor(selector, want string, isRight func(string) bool) {
	p.t.Helper()
	var got string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if got = p.text(selector); isRight(got) {
			p.hasNothingUndefined()
			return
		}
	}
	p.t.Fatalf("%s shows\n%s\nwant\n%s", selector, got, want)
}

// fits checks, at the widths of a phone and of a laptop, that nothing which matches is off the screen or needs scrolling sideways.
func (p tab) fits(selector string) {
	p.t.Helper()
	for _, width := range []int{390, 1280} {
		p.resize(width)
		outside := p.MustEval(`s => [document.documentElement, ...document.querySelectorAll(s)].filter(e => e.checkVisibility())
			.filter(e => e.getBoundingClientRect().left < 0 || e.getBoundingClientRect().right > innerWidth || e.matches("html, .scroll") && e.scrollWidth > e.clientWidth)
			.map(e => e.outerHTML.slice(0, 100)).join("\n")`, selector).Str()
		if outside != "" || p.text(selector) == "" {
			p.t.Errorf("at %d pixels, %s is missing or does not fit:\n%s", width, selector, outside)
		}
	}
}

// resize waits until the diagrams have been laid out for the new width.
func (p tab) resize(width int) {
	p.MustSetViewport(width, 900, 1, false)
	p.MustEval(`() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`)
}

// choose picks the option of a select that has those words.
func (p tab) choose(selector, label string) {
	p.t.Helper()
	p.MustWait(`(s, label) => {
		const select = document.querySelector(s), option = [...select?.options ?? []].find(o => o.text.includes(label));
		if (!option || select.matches(":disabled") || !select.checkVisibility()) return false;
		select.value = option.value;
		return select.dispatchEvent(new Event("change", {bubbles: true}));
	}`, selector, label)
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.MustElement(selector).MustClick()
}

// press clicks the first element that matches and has those words.
func (p tab) press(selector, words string) {
	p.t.Helper()
	p.MustElementR(selector, regexp.QuoteMeta(words)).MustClick()
}

// replace types words in place of what a field has.
func (p tab) replace(selector, words string) {
	p.t.Helper()
	p.MustElement(selector).MustWaitVisible().MustSelectAllText().MustInput(words)
}

// download presses a button, and returns the path of a file of that name with what was saved.
func (p tab) download(selector, name string) string {
	p.t.Helper()
	saved := p.Browser().MustWaitDownload()
	p.click(selector)
	return writeFile(p.t, name, string(saved()))
}

// kaiseki returns what a command prints. Failed documents, which its exit status tells of, are no error here.
func kaiseki(t testing.TB, args ...string) string {
	t.Helper()
	cmd := testprograms.Command(t, args...)
	var said strings.Builder
	cmd.Stderr = &said
	output, err := cmd.Output()
	if err != nil && !strings.Contains(said.String(), "failed") {
		t.Fatalf("kaiseki %s: %v\n%s", args, err, said.String())
	}
	return string(output)
}

func writeFile(t testing.TB, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func withDictionary(t testing.TB) string {
	return "--set=medex-crf.dictionary=" + writeFile(t, "terms.csv", "発熱,R509,発熱\n頭痛,R51,頭痛\n")
}

// markup would run, or add an element that no part of the page has, if it were ever taken for HTML.
const markup = `<img src=x onerror="throw 1"><u>&amp;</u>`

func (p tab) hasNoMarkup() {
	p.t.Helper()
	if found := p.MustElements("main img, main u"); len(found) > 0 {
		p.t.Errorf("text became %d elements", len(found))
	}
}

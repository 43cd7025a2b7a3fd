//go:build ci

package pagetest

import (
	"log"
	"os"
	"path/filepath"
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

// A tab is the page of a server of its own.
type tab struct {
	*rod.Page
	t *testing.T
}

// open fails the test if the page ever throws, breaks its content policy, or asks for anything but its own server.
func open(t *testing.T, args ...string) tab {
	t.Helper()
	server := testprograms.Serve(t, testprograms.Command(t, append([]string{"serve"}, args...)...))
	private := browser.MustIncognito()
	page := private.MustPage()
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
			if !strings.HasPrefix(strings.TrimPrefix(e.Request.URL, "blob:"), server.URL+"/") {
				t.Errorf("the page asked for %s", e.Request.URL)
			}
		},
	))
	t.Cleanup(func() {
		stop()
		watching.Wait()
		private.MustClose()
	})
	return tab{page.Timeout(time.Minute).WithPanic(func(err any) {
		t.Helper()
		t.Fatalf("%v\nThe page says:\n%s", err, page.MustEval(`() => document.body.innerText`))
	}).MustNavigate(server.URL).MustWaitLoad(), t}
}

// shows waits until the texts of the elements that match, joined by " | ", are as wanted.
func (p tab) shows(selector, want string) {
	p.t.Helper()
	var got string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		got = p.MustEval(`s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility())
			.map(e => (e.getAttribute("aria-label") ?? e.innerText).replace(/\s+/g, " ").trim()).join(" | ")`, selector).Str()
		if got == want {
			return
		}
	}
	p.t.Fatalf("%s shows\n%s\nwant\n%s", selector, got, want)
}

func (p tab) choose(selector, label string) {
	p.t.Helper()
	p.MustElement(selector).MustWaitVisible().MustSelect(label)
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.MustElement(selector).MustClick()
}

func writeFile(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func withDictionary(t *testing.T) string {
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

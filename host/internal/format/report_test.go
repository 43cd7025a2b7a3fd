package format

import (
	"strings"
	"testing"
)

// tools/pagetest opens reports in a browser.
func TestHTMLHoldsTextOnlyAsEscapedData(t *testing.T) {
	page := write(t, "html", read(t, "jsonl", sampleFindings)...)
	contains(t, page, `=1+1 \u003cb\u003e著変なし`, `"error":"timed out"`, `"main":"findings"`, "default-src 'none'; script-src 'sha256-")
	if strings.Contains(page, "<b>") || strings.Contains(page, "unsafe-") {
		t.Error("the report has a note's markup, or allows what it should not")
	}
}

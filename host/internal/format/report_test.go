package format

import (
	"testing"
)

func TestHTMLKeepsTextAsTextAndCounts(t *testing.T) {
	page := write(t, "html", read(t, "jsonl", sampleFindings)...)
	contains(t, page, "=1+1 &lt;b&gt;著変なし", `<mark class="negative" title="certainty: negative`, "Not analysed: timed out", "Notes: 4. Not analysed: 1.",
		`<td lang="ja">発熱</td><td>R509</td><td>1</td><td>1</td><td>0</td><td>0</td>`, `嘔気</td><td>R11</td><td>0</td><td>0</td><td>0</td><td>1</td>`)
}

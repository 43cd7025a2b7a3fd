package marked

import (
	"strings"
	"testing"
)

const header = "// A comment.\n@layer [] findings certainty=positive\n@layer {} drugs\n@code n certainty=negative\n\n"

func TestMarksBecomeSpansAttributesAndLinks(t *testing.T) {
	docs, err := Parse(header + `\[S\] | [頭痛]あり\n[嘔気|n]なし。{ロキソニン|status=stopped reaction>1}で[胃痛|#1]` + "\r\n何もない。")
	if err != nil || len(docs) != 2 {
		t.Fatalf("got %d documents and %v", len(docs), err)
	}
	doc := docs[0]
	if want := "[S] | 頭痛あり\n嘔気なし。ロキソニンで胃痛"; doc.Text != want {
		t.Errorf("got %q, want %q", doc.Text, want)
	}
	var got []string
	for finding := range doc.Layer("findings").All() {
		got = append(got, finding.Text(), finding.String("certainty"))
	}
	drug := doc.Layer("drugs").At(0)
	link := drug.Links()[0]
	got = append(got, drug.Text(), drug.String("status"), link.Role, doc.Text[link.Start:link.End])
	if want := "頭痛 positive 嘔気 negative 胃痛 positive ロキソニン stopped reaction 胃痛"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if docs[1].Layer("drugs") == nil {
		t.Error("a line with no marks lacks a declared layer")
	}
}

func TestAMistakeGivesItsLineAndNoText(t *testing.T) {
	for line, want := range map[string]string{
		"[秘密":          "is not closed",
		"[秘密|n":        "is not closed",
		"秘密]":          "out of place",
		"[秘{密}]":       "out of place",
		"秘密[]":         "no words",
		"[頭痛|秘密]":      "no @code",
		"{薬|cause>秘密}": "links to a name",
		"@秘密":          "a declaration is",
	} {
		_, err := Parse(header + line)
		if err == nil || !strings.HasPrefix(err.Error(), "line 6: ") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "秘") {
			t.Errorf("%s: got %v, want %q on line 6", line, err, want)
		}
	}
}

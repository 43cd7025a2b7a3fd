package score

import (
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// This file has the metrics of the clinical layers. On reports, papers count exact ends. On notes,
// where a finding may be a whole phrase, spans are matched by overlap.

// longestMention keeps a span over a whole sentence from earning whatever lies in it.
const longestMention = 40

var (
	// singleLabels gives, for a list that a model makes, the attribute in which labelled data may name just one item of it.
	singleLabels = map[string]string{"concepts": "concept"}

	// commonConcepts are those that "notes by concept" scores.
	commonConcepts = strings.Fields(`発熱 頭痛 腹痛 胸痛 疼痛 悪心 嘔吐 下痢 便秘 食欲不振 倦怠感 不眠 眠気 めまい ふらつき 呼吸困難 咳嗽 喀痰 動悸 浮腫
		出血 発赤 腫脹 掻痒 発疹 しびれ 転倒 転落 せん妄 不穏 褥瘡 誤嚥 低血糖 高血圧 糖尿病`)
	// broadConcepts may be said of a finding that gold gives no concept, as 出血 of 吐血.
	broadConcepts = strings.Fields("出血 疼痛 腹痛 胸痛 発疹 発赤 浮腫")
	// The first of pains may be said wherever another is.
	pains  = strings.Fields("疼痛 頭痛 腹痛 胸痛")
	vitals = strings.Fields("temperature pulse systolic diastolic spo2 respiration glucose pain_scale weight")
)

// hasNow reports whether a finding is one of those that are counted by default.
func hasNow(finding sdk.Span) bool {
	for attribute, counted := range layers.Findings.Count.Where {
		if !slices.Contains(counted, finding.String(attribute)) {
			return false
		}
	}
	return true
}

func (s *scorer) findings() {
	s.overlap(overlapMetric{name: "findings by overlap", longest: longestMention})
	if context := slices.Sorted(maps.Keys(layers.Findings.Count.Where)); s.has(context...) {
		s.overlap(overlapMetric{name: "findings in context", longest: longestMention, agree: agreeOn(context...)})
		s.overlap(overlapMetric{name: "has now", longest: longestMention, keep: hasNow, listed: []string{}})
		if s.has("concept") || s.has("concepts") {
			s.notesByConcept()
		}
	}
	judged := s.judged
	s.judged = nil // the papers' scorers know no optional span
	s.tally("findings", blameSpans, tagged())
	if s.has("certainty") {
		denied := func(f sdk.Span) bool { return f.String("certainty") == "negative" }
		s.tally("findings P", blameNone, only(func(f sdk.Span) bool { return !denied(f) }, tagged()))
		s.tally("findings N", blameNone, only(denied, tagged()))
		s.tally("findings with certainty", blameValues, tagged("certainty"))
	}
	s.judged = judged
	s.attributes("certainty", "concept")
	s.links(s.spec.Roles)
}

// notesByConcept counts, once for a document, each common concept that the patient has now.
func (s *scorer) notesByConcept() {
	labelled, said, allowed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	add := func(to map[string]bool, finding sdk.Span, among []string) {
		for _, concept := range append(values(finding, "concept"), finding.List("concepts")...) {
			if slices.Contains(among, concept) {
				to[concept] = true
			}
		}
	}
	gold := s.gold.Layer("findings")
	for finding := range gold.All() {
		if s.optional(finding) {
			add(allowed, finding, commonConcepts)
		} else if hasNow(finding) {
			add(labelled, finding, commonConcepts)
		}
	}
	unnamed := locate(gold, func(f sdk.Span) bool { return hasNow(f) && f.String("concept") == "" && len(f.List("concepts")) == 0 })
	for finding := range s.system.Layer("findings").All() {
		if hasNow(finding) {
			add(said, finding, commonConcepts)
		}
		if unnamed.first(finding.Range) >= 0 {
			add(allowed, finding, broadConcepts)
		}
	}
	if slices.ContainsFunc(pains[1:], func(pain string) bool { return said[pain] }) {
		allowed[pains[0]] = true
	}
	counts := Counts{Gold: len(labelled)}
	for concept := range said {
		if labelled[concept] {
			counts = counts.Plus(Counts{Right: 1, System: 1})
		} else if !allowed[concept] {
			counts.System++
		}
	}
	s.count(counts, "notes by concept")
}

// sameIngredients holds too where gold names none.
func sameIngredients(gold, system sdk.Span) bool {
	wanted := ingredients(gold)
	return wanted == "" || wanted == ingredients(system)
}

func ingredients(drug sdk.Span) string {
	var names []string
	for _, name := range drug.List("generic") {
		names = append(names, strings.Join(strings.Fields(name), ""))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}

func (s *scorer) drugs() {
	s.overlap(overlapMetric{name: "drugs", longest: longestMention, listed: []string{}})
	if s.has("generic") {
		s.overlap(overlapMetric{name: "drugs with ingredient", longest: longestMention, agree: sameIngredients})
	}
	if s.has("status") {
		s.overlap(overlapMetric{name: "drugs not given", longest: longestMention, agree: agreeOn("status"),
			keep: func(drug sdk.Span) bool { return drug.String("status") != "given" }})
	}
	if slices.Contains(s.spec.Roles, "reaction") {
		s.overlap(overlapMetric{name: "reactions", longest: longestMention, agree: sameIngredients, mentions: s.reactions, listed: []string{"generic"}})
	}
	s.exactly()
}

// reactions returns the findings that a document blames on a drug: each once for an ingredient, whichever mention links to it.
func (s *scorer) reactions(doc *sdk.Document) (reactions []mention) {
	doubtful, places := locate(doc.Layer("findings"), s.optional), map[answer]int{}
	for drug := range doc.Layer("drugs").All() {
		for _, link := range drug.Links() {
			if link.Role != "reaction" {
				continue
			}
			key := answer{Range: link.Range, tags: [2]string{ingredients(drug)}}
			if _, ok := places[key]; !ok {
				places[key], reactions = len(reactions), append(reactions, mention{})
			}
			reactions[places[key]] = mention{link.Range, drug, s.optional(drug) || doubtful.first(link.Range) >= 0, 1}
		}
	}
	return reactions
}

func (s *scorer) measurements() {
	if !s.has("name", "value") {
		s.any()
		return
	}
	s.overlap(overlapMetric{name: "measurements", longest: longestMention, agree: agreeOn("name", "value"), listed: []string{"name", "value"},
		keep: func(m sdk.Span) bool { return slices.Contains(vitals, m.String("name")) }})
	s.exactly()
}

// exactly adds the usual metrics for a layer whose own name stands for matching by overlap.
func (s *scorer) exactly() {
	s.tally(s.spec.Name+" by exact ends", blameNone, tagged())
	s.attributes()
	s.links(s.spec.Roles)
}

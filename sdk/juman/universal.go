package juman

import "cmp"

// universalTags maps JUMAN's subpos or, failing that, its pos to the nearest UPOS.
var universalTags = map[string]string{
	"名詞": "NOUN", "固有名詞": "PROPN", "地名": "PROPN", "人名": "PROPN", "組織名": "PROPN", "数詞": "NUM",
	"動詞": "VERB", "形容詞": "ADJ", "判定詞": "AUX", "助動詞": "AUX", "副詞": "ADV", "連体詞": "DET",
	"指示詞": "PRON", "連体詞形態指示詞": "DET", "副詞形態指示詞": "ADV", "接続詞": "CCONJ", "感動詞": "INTJ",
	"助詞": "ADP", "終助詞": "PART", "接頭辞": "NOUN", "接尾辞": "NOUN", "特殊": "PUNCT", "記号": "SYM",
	"動詞性接尾辞": "AUX", "形容詞性述語接尾辞": "AUX", "形容詞性名詞接尾辞": "PART",
}

// innerRelations gives a word's relation to the head of its own bunsetsu, by UPOS.
var innerRelations = map[string]string{
	"ADP": "case", "AUX": "aux", "PUNCT": "punct", "PART": "mark", "NOUN": "compound", "PROPN": "compound", "NUM": "nummod",
}

// UniversalTag returns the Universal Dependencies tag (UPOS) that is nearest to a JUMAN tag.
func UniversalTag(pos, subpos string) string {
	return cmp.Or(universalTags[subpos], universalTags[pos], "X")
}

// UniversalTree calls attach with the head and the Universal Dependencies relation that a sentence's bunsetsu
// imply for each word. The last call for a word holds. The root's head is the token before the sentence.
func (s *Syntax) UniversalTree(sentence Sentence, units []Bunsetsu, attach func(token, head int, relation string)) {
	tops := make([]int, len(units)) // the last content word of each
	for i, u := range units {
		for t := u.First; t < u.End; t++ {
			if t == u.First || headRank(s.POS[t]) == contentWord {
				tops[i] = t
			}
		}
	}
	for i, u := range units {
		relation := "dep"
		for t := u.First; t < u.End; t++ {
			attach(t, tops[i], cmp.Or(innerRelations[UniversalTag(s.POS[t], s.Tokens.At(t).String("subpos"))], "dep"))
			if s.Tokens.At(t).String("subpos") == "格助詞" {
				relation = cmp.Or(map[string]string{"が": "nsubj", "を": "obj"}[s.Surface(t)], relation)
			}
		}
		switch last := len(units) - 1; {
		case i == last:
			attach(tops[i], sentence.First-1, "root")
		case u.Head > i:
			attach(tops[i], tops[u.Head], relation)
		default: // a tree has one root and no loop
			attach(tops[i], tops[last], "dep")
		}
	}
}

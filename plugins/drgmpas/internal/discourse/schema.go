package discourse

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/juman"
	"github.com/kaiseki-nlp/kaiseki/sdk/layers"
)

// A Schema is what a model reads and makes. It belongs in the model's settings.
type Schema struct {
	// Standard is that of the tokens that the model was trained on, or "" for any.
	Standard string `json:"standard"`
	// Tags names the attributes of tokens that it reads.
	Tags []string `json:"tags"`
	// Phrases says whether it makes phrases.
	Phrases bool `json:"phrases"`
	// Roles lists the cases that a predicate has a slot for, the commonest of the corpus first.
	Roles   []string `json:"roles"`
	Implied Implied  `json:"implied,omitzero"`
}

// Implied is a role that someone outside the text may fill, such as the writer. The attribute
// implied_ROLE then says who. A model that gives no such attribute has no Values.
type Implied struct {
	Role   string   `json:"role"`
	Values []string `json:"values"`
}

const (
	predicatesLayer = "predicates"
	impliedPrefix   = "implied_"
)

// UnmarshalJSON gives a model that lists no roles those that every model of the first release had.
func (s *Schema) UnmarshalJSON(data []byte) error {
	type fields Schema
	s.Roles = []string{"ga", "wo", "ni"}
	if err := json.Unmarshal(data, (*fields)(s)); err != nil {
		return err
	}
	if len(s.Roles) == 0 || len(s.Implied.Values) > 0 && s.ImpliedRole() < 0 {
		return errors.New("the model lacks a role; train it again")
	}
	return nil
}

// ImpliedRole returns the place among Roles of the implied one, or -1.
func (s Schema) ImpliedRole() int { return slices.Index(s.Roles, s.Implied.Role) }

var phrasesSpec = sdk.LayerSpec{Name: "phrases", Attributes: []sdk.Attribute{{Name: "relation"}}, Roles: []string{"head"}, Schema: layers.Phrases}

func (s Schema) predicatesSpec() sdk.LayerSpec {
	schema := *layers.Predicates
	spec := sdk.LayerSpec{Name: predicatesLayer, Roles: s.Roles, Schema: &schema}
	schema.Targets, schema.Values = map[string]string{}, maps.Clone(schema.Values)
	for _, role := range s.Roles {
		schema.Targets[role] = "tokens"
	}
	if s.Standard == juman.Standard {
		spec.Attributes = []sdk.Attribute{{Name: "lemma"}, {Name: "negated", Type: sdk.Bool}, {Name: "voice"}, {Name: "modality"}}
	}
	if len(s.Implied.Values) > 0 {
		name := impliedPrefix + s.Implied.Role
		spec.Attributes, schema.Values[name] = append(spec.Attributes, sdk.Attribute{Name: name}), s.Implied.Values
	}
	return spec
}

// SchemaOf returns all that job.Train has. For a model to adapt, whose schema is start, it
// returns that schema with any further roles and implied values after its own.
func SchemaOf(job sdk.Job, start *Schema) (Schema, error) {
	s := Schema{Standard: Standard.Get(job.Options)}
	if start != nil {
		s.Standard = cmp.Or(s.Standard, start.Standard)
	}
	var has [len(tagNames)]bool
	for _, doc := range job.Train {
		tokens := doc.Layer("tokens")
		standard := tokens.Spec().Standard
		if s.Standard = cmp.Or(s.Standard, standard); standard != "" && standard != s.Standard {
			return s, fmt.Errorf("some of the corpus has tokens of the standard %q, and the model is to have %q; prepare it with one segmenter", standard, s.Standard)
		}
		s.Phrases = s.Phrases || doc.Layer(phrasesSpec.Name).Len() > 0
		for tag, name := range tagNames {
			has[tag] = has[tag] || slices.ContainsFunc(tokens.Strings(name), func(value string) bool { return value != "" })
		}
	}
	for tag, name := range tagNames {
		if has[tag] {
			s.Tags = append(s.Tags, name)
		}
	}
	switch {
	case start == nil:
		return s.withRolesOf(job.Train), nil
	case start.Standard != "" && s.Standard != start.Standard:
		return s, fmt.Errorf("the model to start from reads the standard %q, not %q; train a new model", start.Standard, s.Standard)
	case slices.Contains(start.Tags, tagNames[POS]) && !has[POS]:
		return s, errors.New("the model to start from reads parts of speech, and the corpus has none; give it `prepare: tag` in a recipe")
	}
	return start.withRolesOf(job.Train), nil
}

func (s Schema) withRolesOf(docs []*sdk.Document) Schema {
	roles, impliedRoles, values := map[string]int{}, map[string]int{}, map[string]map[string]int{}
	for _, doc := range docs {
		layer := doc.Layer(predicatesLayer)
		for span := range layer.All() {
			for _, link := range span.Links() {
				roles[link.Role]++
			}
			for role, value := range impliedOf(layer, span) {
				if impliedRoles[role]++; values[role] == nil {
					values[role] = map[string]int{}
				}
				values[role][value]++
			}
		}
	}
	s.Roles = AppendByCount(s.Roles, roles)
	for _, role := range AppendByCount(nil, impliedRoles) {
		if s.Implied.Role == "" && slices.Contains(s.Roles, role) {
			s.Implied.Role = role
		}
	}
	s.Implied.Values = AppendByCount(s.Implied.Values, values[s.Implied.Role])
	return s
}

// AppendByCount returns a copy of labels, followed by the counted ones that it lacks, the commonest first.
func AppendByCount(labels []string, counts map[string]int) []string {
	added := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return slices.Concat(labels, slices.DeleteFunc(added, func(label string) bool { return slices.Contains(labels, label) }))
}

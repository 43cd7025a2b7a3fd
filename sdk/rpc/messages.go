package rpc

import (
	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// This file converts the small messages field by field. Documents are in encode.go and decode.go.

func each[A, B any](list []A, convert func(A) B) []B {
	var converted []B
	for _, a := range list {
		converted = append(converted, convert(a))
	}
	return converted
}

func eachValue[A, B any](m map[string]A, convert func(A) B) map[string]B {
	if len(m) == 0 {
		return nil
	}
	converted := make(map[string]B, len(m))
	for key, a := range m {
		converted[key] = convert(a)
	}
	return converted
}

func encodeDescription(d sdk.Description) *pb.Description {
	return &pb.Description{
		Name:    d.Name,
		Summary: d.Summary,
		Models: each(d.Models, func(m sdk.BuiltinModel) *pb.BuiltinModel {
			return &pb.BuiltinModel{Name: m.Name, Summary: m.Summary}
		}),
		Options: each(d.Options, encodeOption),
		Variants: each(d.Variants, func(v sdk.Variant) *pb.Variant {
			return &pb.Variant{Name: v.Name, Summary: v.Summary, Needs: v.Needs, Prepare: v.Prepare, Options: each(v.Options, encodeOption)}
		}),
	}
}

func decodeDescription(d *pb.Description) sdk.Description {
	return sdk.Description{
		Name:    d.Name,
		Summary: d.Summary,
		Models: each(d.Models, func(m *pb.BuiltinModel) sdk.BuiltinModel {
			return sdk.BuiltinModel{Name: m.Name, Summary: m.Summary}
		}),
		Options: each(d.Options, decodeOption),
		Variants: each(d.Variants, func(v *pb.Variant) sdk.Variant {
			return sdk.Variant{Name: v.Name, Summary: v.Summary, Needs: v.Needs, Prepare: v.Prepare, Options: each(v.Options, decodeOption)}
		}),
	}
}

func encodeOption(o sdk.Option) *pb.Option {
	return &pb.Option{Name: o.Name, Type: string(o.Type), DefaultValue: o.Default, Help: o.Help, Choices: o.Choices, Min: o.Min, Max: o.Max}
}

func decodeOption(o *pb.Option) sdk.Option {
	return sdk.Option{Name: o.Name, Type: sdk.OptionType(o.Type), Default: o.DefaultValue, Help: o.Help, Choices: o.Choices, Min: o.Min, Max: o.Max}
}

func encodeSpec(s sdk.LayerSpec) *pb.LayerSpec {
	return &pb.LayerSpec{
		Name:     s.Name,
		Standard: s.Standard,
		Attributes: each(s.Attributes, func(a sdk.Attribute) *pb.Attribute {
			return &pb.Attribute{Name: a.Name, Type: pb.Attribute_Type(a.Type)}
		}),
		Roles: s.Roles,
	}
}

func decodeSpec(s *pb.LayerSpec) sdk.LayerSpec {
	return sdk.LayerSpec{
		Name:     s.GetName(),
		Standard: s.GetStandard(),
		Attributes: each(s.GetAttributes(), func(a *pb.Attribute) sdk.Attribute {
			return sdk.Attribute{Name: a.Name, Type: sdk.Type(a.Type)}
		}),
		Roles: s.GetRoles(),
	}
}

// encodeDeclaration encodes a spec with its schema, which the layers of a batch go without.
func encodeDeclaration(spec sdk.LayerSpec) *pb.LayerSpec {
	encoded := encodeSpec(spec)
	if s := spec.Schema; s != nil {
		values := func(list []string) *pb.Values { return &pb.Values{Values: list} }
		encoded.Schema = &pb.Schema{
			Kind: string(s.Kind), Label: s.Label, Values: eachValue(s.Values, values), Evidence: s.Evidence, Codes: s.Codes, Targets: s.Targets,
			Open: s.Open, Synonyms: eachValue(s.Synonyms, values), Primary: s.Primary, Columns: s.Columns,
			Parts: each(s.Parts, func(p sdk.Part) *pb.Part { return &pb.Part{One: p.One, Each: p.Each} }),
			Count: &pb.Counting{
				By: s.Count.By, Beside: s.Count.Beside, With: s.Count.With,
				Where: eachValue(s.Count.Where, values), Unless: eachValue(s.Count.Unless, values),
			},
			Titles: eachValue(s.Titles, func(titles map[string]string) *pb.Titles { return &pb.Titles{Titles: titles} }),
		}
	}
	return encoded
}

func decodeDeclaration(encoded *pb.LayerSpec) sdk.LayerSpec {
	spec := decodeSpec(encoded)
	if s := encoded.GetSchema(); s != nil {
		values := (*pb.Values).GetValues
		spec.Schema = &sdk.Schema{
			Kind: sdk.Kind(s.Kind), Label: s.Label, Values: eachValue(s.Values, values), Evidence: s.Evidence, Codes: s.Codes, Targets: s.Targets,
			Open: s.Open, Synonyms: eachValue(s.Synonyms, values), Primary: s.Primary, Columns: s.Columns,
			Parts: each(s.Parts, func(p *pb.Part) sdk.Part { return sdk.Part{One: p.One, Each: p.Each} }),
			Count: sdk.Counting{
				By: s.Count.GetBy(), Beside: s.Count.GetBeside(), With: s.Count.GetWith(),
				Where: eachValue(s.Count.GetWhere(), values), Unless: eachValue(s.Count.GetUnless(), values),
			},
			Titles: eachValue(s.Titles, (*pb.Titles).GetTitles),
		}
	}
	return spec
}

func encodeSource(s sdk.Source) *pb.Source {
	return &pb.Source{Recipe: s.Recipe, Data: each(s.Data, func(c sdk.Checksum) *pb.Checksum {
		return &pb.Checksum{Role: c.Role, Name: c.Name, Sha256: c.SHA256}
	})}
}

func decodeSource(s *pb.Source) sdk.Source {
	return sdk.Source{Recipe: s.GetRecipe(), Data: each(s.GetData(), func(c *pb.Checksum) sdk.Checksum {
		return sdk.Checksum{Role: c.Role, Name: c.Name, SHA256: c.Sha256}
	})}
}

func encodeRecord(r sdk.Record) *pb.Record {
	return &pb.Record{Variant: r.Variant, Source: encodeSource(r.Source), Scores: r.Scores}
}

func decodeRecord(r *pb.Record) sdk.Record {
	return sdk.Record{Variant: r.GetVariant(), Source: decodeSource(r.GetSource()), Scores: r.GetScores()}
}

func encodeProgress(p sdk.Progress) *pb.Progress {
	return &pb.Progress{
		Stage: p.Stage, Epoch: int64(p.Epoch), Epochs: int64(p.Epochs), Done: int64(p.Done), Total: int64(p.Total),
		Finished: p.Finished, Loss: p.Loss, DevF1: p.DevF1,
	}
}

func decodeProgress(p *pb.Progress) sdk.Progress {
	return sdk.Progress{
		Stage: p.Stage, Epoch: int(p.Epoch), Epochs: int(p.Epochs), Done: int(p.Done), Total: int(p.Total),
		Finished: p.Finished, Loss: p.Loss, DevF1: p.DevF1,
	}
}

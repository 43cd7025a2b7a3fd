package markup

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/corpus"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/jsonl"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// WriteBrat writes brat standoff.
func WriteBrat(out *stream.Output) (stream.Encoder, error) {
	taken := map[string]int{} // in lower case, as some file systems see names
	return stream.Encoder{Encode: func(d *sdk.Document) error {
		out.WarnIfFailed(d)
		annotations := bratAnnotations(d, out.Layer)
		if !out.IsFolder() {
			if len(taken) > 0 {
				return stream.Usagef("brat has a pair of files for each document; give --to brat with -o and the name of a new folder")
			}
			taken[""], out.Buffer = 1, append(out.Buffer, annotations...)
			return nil
		}
		base := fileName(d.ID)
		name := base
		for key := strings.ToLower(base); taken[strings.ToLower(name)] > 0; {
			taken[key]++
			name = base + "-" + strconv.Itoa(taken[key])
		}
		taken[strings.ToLower(name)] = 1
		text := d.Text
		if strings.HasPrefix(text, "\uFEFF") {
			text = "\uFEFF" + text // a reader takes the first for a byte order mark
		}
		if err := out.AddFile(name+".txt", []byte(text)); err != nil {
			return err
		}
		return out.AddFile(name+".ann", annotations)
	}}, nil
}

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// fileName returns a name like id that is safe on any system, and cannot lead out of its folder.
func fileName(id string) string {
	runes := []rune(strings.TrimSuffix(id, ".txt"))
	runes = runes[:min(len(runes), 60)]
	for i, r := range runes {
		if !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '-' && (r != '.' || i == 0) {
			runes[i] = '_'
		}
	}
	name := string(runes)
	if name == "" || windowsDevice.MatchString(name) {
		return "_" + name
	}
	return name
}

type bratEncoder struct {
	text    string
	offsets offset.Table
	shift   int32 // 1 if the .txt file gets a byte order mark, which brat counts
	lines   []byte
	counts  map[string]int // by the prefix of an id
}

// add appends a line, and returns its id.
func (e *bratEncoder) add(prefix string, parts ...string) string {
	e.counts[prefix]++
	id := prefix + strconv.Itoa(e.counts[prefix])
	e.lines = append(e.lines, id+"\t"+strings.Join(parts, "")+"\n"...)
	return id
}

// entity splits r at line breaks, which brat's quotation cannot hold.
func (e *bratEncoder) entity(kind string, r sdk.Range) string {
	var fragments, words []string
	for start := r.Start; ; {
		end := r.End
		if i := strings.IndexAny(e.text[start:r.End], "\r\n"); i >= 0 {
			end = start + i
		}
		fragments, words = append(fragments, fmt.Sprint(e.offsets[start]+e.shift, e.offsets[end]+e.shift)), append(words, e.text[start:end])
		if end == r.End {
			return e.add("T", kind, " ", strings.Join(fragments, ";"), "\t", strings.Join(words, " "))
		}
		start = r.End - len(strings.TrimLeft(e.text[end:r.End], "\r\n"))
	}
}

// A bratSpan is an entity of the .ann file.
type bratSpan struct {
	id         string
	attributes []string // their names, in lower case
	links      []sdk.Link
}

// bratAnnotations returns the .ann file for d: of one layer, or with "" of all.
func bratAnnotations(d *sdk.Document, layer string) []byte {
	e := &bratEncoder{text: d.Text, offsets: offset.Table(nil).Of(d.Text), counts: map[string]int{}}
	if strings.HasPrefix(d.Text, "\uFEFF") {
		e.shift = 1
	}
	// Reading makes a span of "entities" and one of another layer from a single line, so such a pair shares one.
	type twin struct {
		layer string
		sdk.Range
	}
	var sources []*bratSpan
	twins, targets := map[twin]*bratSpan{}, map[sdk.Range]string{}
	layers := slices.Clone(d.Layers())
	if entities := d.Layer("entities"); entities != nil {
		layers = slices.Insert(slices.DeleteFunc(layers, func(l *sdk.Layer) bool { return l == entities }), 0, entities)
	}
	for _, l := range layers {
		spec := l.Spec()
		if layer != "" && spec.Name != layer {
			continue
		}
		var columns jsonl.Encoder
		columns.TakeColumns(l)
		for span := range l.All() {
			written := twins[twin{spec.Name, span.Range}]
			if delete(twins, twin{spec.Name, span.Range}); written == nil {
				written = &bratSpan{}
				kind := cmp.Or(map[string]string{"findings": bratFinding}[spec.Name], spec.Name)
				if label := span.String("label"); spec.Name == "entities" && label != "" && label != kind && !slices.Contains(bratStructure, label) {
					kind, written.attributes = label, []string{"label"}
					twins[twin{bratLayer(label), span.Range}] = written
				}
				written.id, sources = e.entity(corpus.EscapePercent(kind, ""), span.Range), append(sources, written)
			}
			e.attributes(written, span, spec, columns.Columns)
			if targets[span.Range] == "" {
				targets[span.Range] = written.id
			}
			if !slices.Equal(written.links, span.Links()) {
				written.links = slices.Concat(written.links, span.Links())
			}
		}
	}
	for _, from := range sources {
		for _, link := range from.links {
			if targets[link.Range] == "" {
				targets[link.Range] = e.entity(bratTarget, link.Range)
			}
			id := e.add("R", corpus.EscapePercent(link.Role, ""), " Arg1:", from.id, " Arg2:", targets[link.Range])
			if link.Scored {
				e.add("#", "AnnotatorNotes ", id, "\t", `{"score":`, string(jsonl.AppendNumber(nil, link.Score)), "}")
			}
		}
	}
	return e.lines
}

func (e *bratEncoder) attributes(written *bratSpan, span sdk.Span, spec sdk.LayerSpec, columns []jsonl.Column) {
	var note []byte
	id, shared := written.id, written.attributes
	for c, a := range spec.Attributes {
		if slices.Contains(shared, strings.ToLower(a.Name)) || columns[c].Append(nil, span.Index()) == nil {
			continue
		}
		written.attributes = append(written.attributes, strings.ToLower(a.Name))
		name := corpus.EscapePercent(a.Name, "")
		if spec.Name == "findings" && name == "certainty" {
			name = "Certainty"
		}
		if value := span.String(a.Name); value != "" && !strings.ContainsFunc(value, corpus.Awkward) {
			e.add("A", name, " ", id, " ", value)
		} else if set, _ := span.Bool(a.Name); set && a.Type == sdk.Bool {
			e.add("A", name, " ", id)
		} else {
			note = columns[c].Append(note, span.Index())
		}
	}
	if note != nil {
		e.add("#", "AnnotatorNotes ", id, "\t{", string(note[1:]), "}")
	}
}

package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/report"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/stream"
	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// A correction is a note as someone left it on the page, with all the layers that they saw. Offsets count UTF-16 units.
type correction struct {
	// Note is its place in the file, from 0.
	Note   int
	Text   string
	Layers []struct {
		Spec  report.Layer
		Spans []correctedSpan
	}
}

type correctedSpan struct {
	Start, End int
	Attributes map[string]json.RawMessage
	Links      []struct {
		Role       string
		Start, End int
		Score      *float64
	}
}

var errBadCorrection = refuse(http.StatusBadRequest, "the corrections are not as the page writes them")

// recount returns one corrected note as a digest, so that what its spans count under is decided as for any other.
func (s *server) recount(x *exchange) error {
	arrived := &claim{pool: s.pools.bodies}
	defer arrived.release()
	body, err := x.readBody(arrived)
	if err != nil {
		return err
	}
	var c correction
	if json.Unmarshal(body, &c) != nil {
		return errBadCorrection
	}
	d, err := c.document()
	if err != nil {
		return errBadCorrection
	}
	digest := report.Digest{Options: stream.WriteOptions{Layer: x.URL.Query().Get("layer")}}
	note, err := digest.Note(d)
	if err != nil {
		return errBadCorrection
	}
	return x.sendJSON(http.StatusOK, note)
}

func (c correction) document() (*sdk.Document, error) {
	d, offsets := &sdk.Document{Text: c.Text}, offset.NewBytesIn(offset.UTF16, c.Text)
	for _, layer := range c.Layers {
		spec := layer.Spec.LayerSpec()
		if err := spec.Validate(); err != nil {
			return nil, err
		}
		l := d.NewLayer(spec)
		for _, span := range layer.Spans {
			if err := span.addTo(l, offsets); err != nil {
				return nil, err
			}
		}
	}
	return d, nil
}

func (c correctedSpan) addTo(l *sdk.Layer, offsets offset.Bytes) error {
	r, err := offsets.Bytes(c.Start, c.End)
	if err != nil {
		return err
	}
	span := l.Add(r.Start, r.End)
	for _, a := range l.Spec().Attributes {
		switch raw := c.Attributes[a.Name]; {
		case raw == nil:
		case a.Type == sdk.String:
			err = setFrom(raw, a.Name, span.SetString)
		case a.Type == sdk.Number:
			err = setFrom(raw, a.Name, span.SetNumber)
		case a.Type == sdk.Bool:
			err = setFrom(raw, a.Name, span.SetBool)
		default:
			err = setFrom(raw, a.Name, span.SetList)
		}
		if err != nil {
			return err
		}
	}
	for _, written := range c.Links {
		link := sdk.Link{Role: written.Role, Scored: written.Score != nil}
		if link.Scored {
			link.Score = *written.Score
		}
		if link.Range, err = offsets.Bytes(written.Start, written.End); err != nil {
			return err
		}
		span.AddLink(link)
	}
	return nil
}

func setFrom[T any](raw json.RawMessage, name string, set func(string, T) sdk.Span) error {
	var value T
	if err := json.Unmarshal(raw, &value); err != nil {
		return err
	}
	set(name, value)
	return nil
}

// corrections are the corrected documents, by their place in the file.
type corrections map[int]*sdk.Document

func readCorrections(data []byte) (corrections, error) {
	var written []correction
	if len(data) > 0 && json.Unmarshal(data, &written) != nil {
		return nil, errBadCorrection
	}
	all := corrections{}
	for _, c := range written {
		var err error
		if all[c.Note], err = c.document(); err != nil {
			return nil, errBadCorrection
		}
	}
	return all, nil
}

// numbers returns the documents' places in order. It is not nil.
func (all corrections) numbers() []int {
	numbers := make([]int, 0, len(all))
	for number := range all {
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return numbers
}

// apply gives a document its corrected layers, if it has any. Someone has read it, so it stands even if its analysis failed this time.
func (all corrections) apply(number int, d *sdk.Document) error {
	corrected := all[number]
	if corrected == nil {
		return nil
	}
	if corrected.Text != d.Text {
		return errors.New("the corrections are of another file")
	}
	d.Error = ""
	for _, l := range corrected.Layers() {
		d.SetLayer(l)
	}
	return nil
}

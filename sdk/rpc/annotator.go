package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// Open loads a model in the plugin's process. The annotator is also sdk.Recorded. It checks
// all that comes back, so a document that has not failed has sound layers, as declared.
func (c *Client) Open(ctx context.Context, config sdk.Config) (sdk.Annotator, error) {
	reply, err := c.service.Open(ctx, &pb.OpenRequest{Model: config.Model, Options: config.Options})
	if err != nil {
		return nil, c.explain(ctx, err, nil)
	}
	a := &remoteAnnotator{
		client: c,
		handle: reply.Annotator,
		needs:  each(reply.Needs, decodeSpec),
		makes:  each(reply.Makes, decodeSpec),
		record: decodeRecord(reply.Record),
	}
	for _, spec := range slices.Concat(a.needs, a.makes) {
		if err := spec.Validate(); err != nil {
			return nil, err
		}
	}
	return a, nil
}

type remoteAnnotator struct {
	client       *Client
	handle       uint32
	needs, makes []sdk.LayerSpec
	record       sdk.Record
}

func (a *remoteAnnotator) Layers() (needs, makes []sdk.LayerSpec) { return a.needs, a.makes }

func (a *remoteAnnotator) Record() sdk.Record { return a.record }

// Annotate changes no document when it returns an error, and gives no layer to one that fails.
func (a *remoteAnnotator) Annotate(ctx context.Context, docs []*sdk.Document) error {
	defer a.client.log.hold(docs)()
	reply, err := a.client.service.Annotate(ctx, &pb.AnnotateRequest{Annotator: a.handle, Batch: encodeBatch(docs, layerNames(a.needs, nil))})
	if err != nil {
		return a.client.explain(ctx, err, docs)
	}
	results, err := a.decode(reply, docs)
	if err != nil {
		return err
	}
	for i, d := range docs {
		if err := a.check(results[i]); err != nil {
			d.Fail(err)
			continue
		}
		for _, spec := range a.makes {
			d.SetLayer(results[i].Layer(spec.Name))
		}
	}
	return nil
}

// decode returns, for each document, another that holds only what came back for it.
func (a *remoteAnnotator) decode(reply *pb.AnnotateReply, docs []*sdk.Document) ([]*sdk.Document, error) {
	if int(reply.Documents) != len(docs) {
		return nil, fmt.Errorf("it returned %d documents for %d", reply.Documents, len(docs))
	}
	for _, l := range reply.Layers {
		spec := decodeSpec(l.Spec)
		at := findSpec(a.makes, spec.Name)
		if at < 0 {
			return nil, fmt.Errorf("it made the undeclared layer %q", redact(spec.Name, docs))
		}
		if err := a.makes[at].Covers(spec); err != nil {
			return nil, fmt.Errorf("it made more than it declared: %s", redact(err.Error(), docs))
		}
		l.Spec.Standard = a.makes[at].Standard
	}
	results := newDocuments(len(docs))
	for i, d := range docs {
		results[i].Text = d.Text
	}
	for _, f := range reply.Failures {
		if int(f.Document) >= len(docs) {
			return nil, errors.New("it failed a document that was not in the batch")
		}
		results[f.Document].Error = cmp.Or(redact(f.Reason, docs[f.Document:f.Document+1]), "it gave no reason")
	}
	return results, decodeLayers(results, reply.Layers)
}

func (a *remoteAnnotator) check(result *sdk.Document) error {
	if result.Error != "" {
		return errors.New(result.Error)
	}
	for _, spec := range a.makes {
		l := result.Layer(spec.Name)
		if l == nil {
			return fmt.Errorf("it did not make the layer %q, which it declared; an empty one would do", spec.Name)
		}
		if err := l.Validate(); err != nil {
			return err
		}
	}
	return nil
}

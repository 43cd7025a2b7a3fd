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
		makes:  each(reply.Makes, decodeDeclaration),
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
	if err := a.checkReply(reply, docs); err != nil {
		return err
	}
	layers, err := newDecoder(reply.Layers, len(docs), a.makes)
	if err != nil {
		return err
	}
	defer layers.release()
	for _, f := range reply.Failures {
		docs[f.Document].Fail(errors.New(cmp.Or(redact(f.Reason, docs[f.Document:f.Document+1]), "it gave no reason")))
	}
	// A document takes its layers only once they have all passed.
	var result sdk.Document
	for i, d := range docs {
		result.Text = d.Text
		layers.next(i, &result)
		if err := a.checkResult(&result); err != nil {
			d.Fail(err)
		}
		for _, spec := range a.makes {
			if d.Error == "" {
				d.SetLayer(result.Layer(spec.Name))
			}
		}
		result.RemoveLayers()
	}
	return nil
}

// checkReply reports a reply that is not for these documents, or has what was not declared.
func (a *remoteAnnotator) checkReply(reply *pb.AnnotateReply, docs []*sdk.Document) error {
	if int(reply.Documents) != len(docs) {
		return fmt.Errorf("it returned %d documents for %d", reply.Documents, len(docs))
	}
	if slices.ContainsFunc(reply.Failures, func(f *pb.Failure) bool { return f.Document >= reply.Documents }) {
		return errors.New("it failed a document that was not in the batch")
	}
	for _, l := range reply.Layers {
		spec := decodeSpec(l.Spec)
		at := findSpec(a.makes, spec.Name)
		if at < 0 {
			return fmt.Errorf("it made the undeclared layer %q", redact(spec.Name, docs))
		}
		if err := a.makes[at].Covers(spec); err != nil {
			return fmt.Errorf("it made more than it declared: %s", redact(err.Error(), docs))
		}
	}
	return nil
}

func (a *remoteAnnotator) checkResult(result *sdk.Document) error {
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

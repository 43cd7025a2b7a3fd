package rpc

import (
	"context"
	"errors"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// A local is the server of a plugin in this process, called with no connection between.
// The messages are those of the wire, so the plugin works on copies and its results meet the same checks.
type local struct{ server *server }

func newLocal(p sdk.Plugin, log *relay) local {
	logger := hclog.New(&hclog.LoggerOptions{Level: log.logger.GetLevel(), Output: log, JSONFormat: true})
	return local{&server{plugin: p, logger: logger}}
}

// call returns when ctx is done, even if the plugin takes no notice of that.
func call[Request, Reply any](ctx context.Context, serve func(context.Context, Request) (*Reply, error), request Request) (*Reply, error) {
	var reply *Reply
	done := make(chan error, 1)
	go func() {
		var err error
		reply, err = serve(ctx, request)
		done <- err
	}()
	select {
	case err := <-done:
		return reply, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l local) Describe(ctx context.Context, r *pb.DescribeRequest, _ ...grpc.CallOption) (*pb.Description, error) {
	return call(ctx, l.server.Describe, r)
}

func (l local) Open(ctx context.Context, r *pb.OpenRequest, _ ...grpc.CallOption) (*pb.OpenReply, error) {
	return call(ctx, l.server.Open, r)
}

func (l local) Annotate(ctx context.Context, r *pb.AnnotateRequest, _ ...grpc.CallOption) (*pb.AnnotateReply, error) {
	return call(ctx, l.server.Annotate, r)
}

func (local) Train(context.Context, ...grpc.CallOption) (grpc.BidiStreamingClient[pb.TrainRequest, pb.TrainEvent], error) {
	return nil, errors.New("the plugin is part of this program, so call its own Train")
}

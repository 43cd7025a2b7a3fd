// Command kaiseki-raw is a plugin written against the protocol alone, for the faults
// that the sdk would not let a plugin commit. The variable RAW_FAULT picks one.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

var (
	fault = os.Getenv("RAW_FAULT")
	spec  = &pb.LayerSpec{Name: "marks"}
)

type raw struct {
	plugin.NetRPCUnsupportedPlugin
	pb.UnimplementedPluginServer
}

func (r raw) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	pb.RegisterPluginServer(s, r)
	return nil
}

func (raw) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, nil
}

func (raw) Describe(context.Context, *pb.DescribeRequest) (*pb.Description, error) {
	return &pb.Description{Name: "raw"}, nil
}

func (raw) Open(context.Context, *pb.OpenRequest) (*pb.OpenReply, error) {
	return &pb.OpenReply{Makes: []*pb.LayerSpec{spec}}, nil
}

func (raw) Annotate(_ context.Context, request *pb.AnnotateRequest) (*pb.AnnotateReply, error) {
	n := uint32(len(request.Batch.Texts.Lengths))
	if fault == "count" {
		return &pb.AnnotateReply{Documents: n + 1}, nil
	}
	return &pb.AnnotateReply{Documents: n, Layers: []*pb.Layer{{Spec: spec, Documents: []uint32{0}, Counts: []uint32{7}}}}, nil
}

func main() {
	version := uint(1)
	switch fault {
	case "old":
		version = 0
	case "new":
		version = 2
	case "banner":
		fmt.Println("raw is starting")
	case "stillborn":
		fmt.Fprintln(os.Stderr, "libfoo.so is missing")
		os.Exit(127)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{ProtocolVersion: version, MagicCookieKey: "KAISEKI_PLUGIN", MagicCookieValue: "kaiseki"},
		Plugins:         plugin.PluginSet{"kaiseki": raw{}},
		GRPCServer:      plugin.DefaultGRPCServer,
	})
}

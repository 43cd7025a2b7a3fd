package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// Serve answers the host that launched this process, and returns when the host is done
// with it. It is the whole of a plugin's main. Print nothing before calling it.
func Serve(p sdk.Plugin) {
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "This is a plugin, which kaiseki starts by itself. To see what it does, run: kaiseki plugins %s\n", p.Describe().Name)
		os.Exit(2)
	}
	go exitWithHost(os.Stdin)
	os.Stdin, _ = os.Open(os.DevNull)
	defer Headroom()()

	logger := hclog.New(&hclog.LoggerOptions{Level: hclog.LevelFromString(os.Getenv(logLevelVar)), Output: os.Stderr, JSONFormat: true})
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         plugin.PluginSet{pluginKey: glue{server: &server{plugin: p, logger: logger}}},
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(math.MaxInt32), grpc.ForceServerCodecV2(codec{}),
				grpc.InitialWindowSize(windowBytes), grpc.InitialConnWindowSize(windowBytes),
				grpc.ReadBufferSize(bufferBytes), grpc.WriteBufferSize(bufferBytes),
			)...)
		},
	})
}

// exitWithHost waits on standard input, a pipe that the host holds open and never writes to.
// It ends however the host dies, even by SIGKILL.
func exitWithHost(lifeline *os.File) {
	_, _ = io.Copy(io.Discard, lifeline)
	// The host removes the socket once it has connected, but may have died before that.
	if dir := os.Getenv(plugin.EnvUnixSocketDir); dir != "" {
		_ = os.RemoveAll(dir)
	}
	os.Exit(0)
}

type server struct {
	pb.UnimplementedPluginServer
	plugin sdk.Plugin
	logger hclog.Logger

	mu         sync.Mutex
	annotators []sdk.Annotator
}

// catchPanic turns a panic into an error that gives its place. The value is
// left out unless it is of a kind that cannot hold a document's text.
func catchPanic(err *error) {
	value := recover()
	if value == nil {
		return
	}
	what := "it panicked"
	switch value.(type) {
	case runtime.Error, sdk.Misuse:
		what += fmt.Sprintf(" (%v)", value)
	}
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	for line := range strings.Lines(stack) {
		if place := stackPlace(line); place != "" {
			what += " at " + place
			break
		}
	}
	*err = status.Error(codes.Internal, what)
}

// stackPlace returns the file and line in a line of a Go stack trace, unless they are the runtime's.
func stackPlace(line string) string {
	path, number, ok := strings.Cut(line, ".go:")
	number, _, _ = strings.Cut(strings.TrimSpace(number), " ")
	if !ok || !strings.HasPrefix(path, "\t") || strings.Contains(path, "runtime/") || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return filepath.Base(strings.TrimSpace(path)) + ".go:" + number
}

// refusal is an error of the plugin's own, which needs no restart.
func refusal(err error) error {
	return status.Error(codes.Unknown, strings.ToValidUTF8(err.Error(), "\uFFFD"))
}

func (s *server) Describe(context.Context, *pb.DescribeRequest) (_ *pb.Description, err error) {
	defer catchPanic(&err)
	return encodeDescription(s.plugin.Describe()), nil
}

func (s *server) Open(ctx context.Context, request *pb.OpenRequest) (_ *pb.OpenReply, err error) {
	defer catchPanic(&err)
	annotator, err := s.plugin.Open(ctx, sdk.Config{Model: request.Model, Options: request.Options, Logger: s.logger})
	if err != nil {
		return nil, refusal(err)
	}
	needs, makes := annotator.Layers()
	reply := &pb.OpenReply{Needs: each(needs, encodeSpec), Makes: each(makes, encodeDeclaration)}
	if recorded, ok := annotator.(sdk.Recorded); ok {
		reply.Record = encodeRecord(recorded.Record())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.Annotator = uint32(len(s.annotators))
	s.annotators = append(s.annotators, annotator)
	return reply, nil
}

func (s *server) annotator(handle uint32) (sdk.Annotator, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int(handle) >= len(s.annotators) {
		return nil, errors.New("no such model is open")
	}
	return s.annotators[handle], nil
}

func (s *server) Annotate(ctx context.Context, request *pb.AnnotateRequest) (_ *pb.AnnotateReply, err error) {
	defer catchPanic(&err)
	annotator, err := s.annotator(request.Annotator)
	if err != nil {
		return nil, refusal(err)
	}
	docs, err := decodeBatch(request.Batch)
	if err != nil {
		return nil, refusal(err)
	}
	texts := make([]string, len(docs))
	for i, d := range docs {
		texts[i] = d.Text
	}
	// The annotator gets a slice of its own, which it may sort.
	if err := annotator.Annotate(ctx, slices.Clone(docs)); err != nil {
		return nil, refusal(err)
	}
	reply := &pb.AnnotateReply{Documents: uint32(len(docs))}
	for i, d := range docs {
		if d.Text != texts[i] {
			d.Fail(errors.New("it changed the document's text; work on a copy"))
		}
		if d.Error != "" {
			reply.Failures = append(reply.Failures, &pb.Failure{Document: uint32(i), Reason: strings.ToValidUTF8(d.Error, "\uFFFD")})
		}
	}
	// A layer that is neither needed nor declared goes back too, for the host to name.
	needs, makes := annotator.Layers()
	names := slices.DeleteFunc(layerNames(makes, docs), func(name string) bool {
		return findSpec(needs, name) >= 0 && findSpec(makes, name) < 0
	})
	reply.Layers = encodeLayers(docs, names, true)
	return reply, nil
}

func findSpec(specs []sdk.LayerSpec, name string) int {
	return slices.IndexFunc(specs, func(s sdk.LayerSpec) bool { return s.Name == name })
}

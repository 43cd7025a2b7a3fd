// Package rpc carries the sdk's interfaces between processes, with go-plugin over gRPC.
// A plugin's main calls [Serve]; a host calls [Launch]. kaiseki.proto is the protocol.
package rpc

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// ProtocolVersion changes only when a host and a plugin of different releases could no
// longer work together. A new field or call that the other side may ignore leaves it alone.
const ProtocolVersion = 1

// ProgramVar names the variable in which the kaiseki command tells a plugin its own path.
const ProgramVar = "KAISEKI_PROGRAM"

const (
	pluginKey   = "kaiseki"
	logLevelVar = "KAISEKI_LOG_LEVEL"
	// A fixed window that holds whole batches spares the pings with which gRPC would size one.
	windowBytes = 16 << 20
	bufferBytes = 256 << 10
)

var handshake = plugin.HandshakeConfig{
	ProtocolVersion:  ProtocolVersion,
	MagicCookieKey:   "KAISEKI_PLUGIN",
	MagicCookieValue: "kaiseki",
}

// glue is the plugin as go-plugin sees it.
type glue struct {
	plugin.NetRPCUnsupportedPlugin
	server *server
}

func (g glue) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	pb.RegisterPluginServer(s, g.server)
	return nil
}

func (glue) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginClient(conn), nil
}

package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/kaiseki-nlp/kaiseki/sdk"
	"github.com/kaiseki-nlp/kaiseki/sdk/rpc/internal/pb"
)

// A Command says how to start a plugin.
type Command struct {
	// Path is the plugin's executable.
	Path string
	// Plugin, if not nil, runs in this process in place of an executable, under the same checks.
	Plugin sdk.Plugin
	// Env names variables to pass on, beside those that any program needs to run.
	Env []string
	// Logger takes what the plugin logs. Nil discards it.
	Logger hclog.Logger
}

var (
	baseEnv = []string{
		"PATH", "LANG", "LC_ALL", "TZ", "TMPDIR",
		"SYSTEMROOT", "TEMP", "TMP", "PATHEXT",
		"GOMAXPROCS", "GOGC", "GOMEMLIMIT", "GOCOVERDIR", ProgramVar,
	}
	versionMismatch = regexp.MustCompile(`(?i)incompatible API version.*Plugin version: (\d+)`)
)

const (
	startTimeout = 30 * time.Second
	// exitWait is how long a plugin whose connection broke gets to finish dying, so that the cause can be told.
	exitWait = time.Second
	// A socket's path may have about 100 bytes, and go-plugin adds 40 to the folder's.
	longestSocketParent = 55
)

// A CrashError says that a plugin panicked or its process ended. The Client is of no more use.
type CrashError struct{ Cause string }

func (e *CrashError) Error() string { return e.Cause }

// A Client is a running plugin. It is an sdk.Plugin and an sdk.Trainer, and safe for concurrent use.
type Client struct {
	client      *plugin.Client
	process     *process // nil for a plugin in this process
	log         *relay
	service     pb.PluginClient
	description sdk.Description
}

// Launch starts a plugin. Its process ends with Close, or when this one does, however that happens.
func Launch(ctx context.Context, command Command) (*Client, error) {
	if command.Logger == nil {
		command.Logger = hclog.New(&hclog.LoggerOptions{Level: hclog.Off})
	}
	c := &Client{log: &relay{logger: command.Logger}}
	if command.Plugin != nil {
		c.service = newLocal(command.Plugin, c.log)
		return c, c.describe(ctx)
	}
	// ctx cancels the start, but not the plugin's later life.
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)()
	c.process = &process{cmd: exec.CommandContext(life, command.Path), log: c.log}
	c.client = plugin.NewClient(c.config(command))
	err := c.connect(ctx)
	// The one connection is made, or never will be. With its socket gone, nobody
	// else can reach the plugin, and nothing is left however the two processes end.
	_ = os.RemoveAll(c.process.socketDir)
	if err != nil {
		c.Close()
		return nil, cmp.Or(ctx.Err(), c.explainStart(err))
	}
	return c, nil
}

func (c *Client) config(command Command) *plugin.ClientConfig {
	socketParent := os.TempDir()
	if len(socketParent) > longestSocketParent && runtime.GOOS != "windows" {
		socketParent = "/tmp"
	}
	return &plugin.ClientConfig{
		HandshakeConfig:  handshake,
		Plugins:          plugin.PluginSet{pluginKey: glue{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     startTimeout,
		SkipHostEnv:      true,
		// On Windows the plugin listens on loopback, which other users can reach. Elsewhere its socket is in a folder of mode 0700.
		AutoMTLS:         runtime.GOOS == "windows",
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent},
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, socketDir string) (runner.Runner, error) {
			env := []string{logLevelVar + "=" + command.Logger.GetLevel().String()}
			for _, name := range slices.Concat(baseEnv, command.Env) {
				if value, ok := os.LookupEnv(name); ok {
					env = append(env, name+"="+value)
				}
			}
			c.process.cmd.Env, c.process.socketDir = slices.Concat(env, spec.Env), socketDir
			return c.process, nil
		},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithInitialWindowSize(windowBytes), grpc.WithInitialConnWindowSize(windowBytes),
			grpc.WithReadBufferSize(bufferBytes), grpc.WithWriteBufferSize(bufferBytes),
			grpc.WithIdleTimeout(0), grpc.WithDisableRetry(), grpc.WithDefaultCallOptions(grpc.ForceCodecV2(codec{})),
		},
	}
}

func (c *Client) connect(ctx context.Context) error {
	protocol, err := c.client.Client()
	if err != nil {
		return err
	}
	service, err := protocol.Dispense(pluginKey)
	if err != nil {
		return err
	}
	c.service = service.(pb.PluginClient)
	return c.describe(ctx)
}

func (c *Client) describe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	description, err := c.service.Describe(ctx, &pb.DescribeRequest{})
	if err != nil {
		return c.explain(ctx, err, nil)
	}
	c.description = decodeDescription(description)
	return nil
}

// explainStart puts go-plugin's errors in a user's words. The process has been stopped.
func (c *Client) explainStart(err error) error {
	if match := versionMismatch.FindStringSubmatch(err.Error()); match != nil {
		fix := "upgrade the plugin"
		if version, _ := strconv.Atoi(match[1]); version > ProtocolVersion {
			fix = "upgrade kaiseki"
		}
		return fmt.Errorf("it speaks protocol version %s and this kaiseki speaks version %d; %s", match[1], ProtocolVersion, fix)
	}
	var crash *CrashError
	switch message := err.Error(); {
	case c.process.cmd.Process == nil || errors.As(err, &crash):
		return err
	case strings.Contains(message, "timeout while waiting"):
		return fmt.Errorf("it did not answer within %v; is it a kaiseki plugin?", startTimeout)
	case strings.Contains(message, "Unrecognized remote plugin message") && !strings.Contains(message, "Failed to read any lines"):
		return errors.New("it printed something other than the handshake; a plugin prints nothing on standard output before rpc.Serve")
	}
	return &CrashError{c.process.cause()}
}

// explain turns a call's error into ctx's, a *CrashError, or the plugin's own message less what it quotes of docs.
func (c *Client) explain(ctx context.Context, err error, docs []*sdk.Document) error {
	s := status.Convert(err)
	switch s.Code() {
	case codes.Internal:
		return &CrashError{redact(s.Message(), docs)}
	case codes.DeadlineExceeded, codes.Canceled, codes.Unavailable:
		select {
		case <-ctx.Done():
		case <-c.process.exited:
		case <-time.After(exitWait):
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if c.Exited() {
			return &CrashError{c.process.cause()}
		}
		return &CrashError{"its connection broke"}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.New(redact(s.Message(), docs))
}

// Describe returns what the plugin said of itself when it started.
func (c *Client) Describe() sdk.Description { return c.description }

// PID returns the id of the plugin's process.
func (c *Client) PID() int {
	if c.process == nil {
		return os.Getpid()
	}
	return c.process.cmd.Process.Pid
}

// Exited reports whether the plugin's process has ended.
func (c *Client) Exited() bool { return c.process != nil && c.process.hasExited() }

// Close ends the plugin's process, whatever it is doing, and waits for that. A plugin keeps no state worth saving.
func (c *Client) Close() {
	if c.process == nil || c.process.cmd.Process == nil {
		return
	}
	_ = c.process.Kill(context.Background()) // it may have ended already
	<-c.process.exited
	c.client.Kill()
}

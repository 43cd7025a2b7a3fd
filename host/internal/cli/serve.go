package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
	"github.com/kaiseki-nlp/kaiseki/host/internal/server"
)

type serveFlags struct {
	pipelines                          host.Options
	listen, dictionaries               string
	tokenFile, certificateFile, tlsKey string
	hosts                              []string
	open                               bool
	offsets                            offset.Unit
}

func (a *app) serveCommand() *cobra.Command {
	cobra.MousetrapHelpText = "kaiseki の画面を開くには、start-kaiseki.cmd をダブルクリックしてください。\n" +
		"To open kaiseki's page, double-click start-kaiseki.cmd. This program is for the command line.\n"
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve [PIPELINE...]",
		Short: "Offer pipelines over HTTP, and a page for the browser",
		Long: "Keep pipelines loaded, by default the built-in ones, and offer them at POST /v1/pipelines/NAME.\n" +
			"The page is at /, the plugins' health at /healthz, and the API's description at /openapi.json.\n\n" +
			"A --set applies to every pipeline that has the step. To listen beyond this machine the server\n" +
			"needs a token, from --token-file or the variable " + tokenVariable + ".",
		Example: `  kaiseki serve --open
  kaiseki serve clinical ward.yaml --set medex-crf.dictionary=manbyo.csv
  curl http://127.0.0.1:7380/v1/pipelines/tag -d '{"text": "薬を飲んだ。"}'`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.serve(cmd.Context(), args, f) },
	}
	addPipelineFlags(cmd, &f.pipelines)
	cmd.ValidArgsFunction = cobra.FixedCompletions(host.Builtins(), cobra.ShellCompDirectiveDefault)
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7380", "the `address` to listen on; port 0 takes any free one")
	flags.BoolVar(&f.open, "open", false, "open the page in the browser")
	flags.StringVar(&f.dictionaries, "dictionaries", "", "give codes from the dictionaries in this `folder`")
	addOffsetsFlag(cmd, &f.offsets)
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` with the token that requests must bring")
	flags.StringArrayVar(&f.hosts, "allow-host", nil, "another `name` that clients reach the server by; may be repeated")
	flags.StringVar(&f.certificateFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&f.tlsKey, "tls-key", "", "the PEM `file` of the certificate's key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func (a *app) serve(ctx context.Context, names []string, f serveFlags) error {
	options, err := f.access()
	if err != nil {
		return err
	}
	options.Version, options.Logger, options.Offsets = version(), a.logger, f.offsets
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil {
		return usagef("--listen takes an address and a port, such as 127.0.0.1:7380: %w", err)
	}
	if !address.IP.IsLoopback() && options.Token == "" {
		return usagef("--listen %s would let other machines in, so it needs a token: give --token-file FILE, or set %s", f.listen, tokenVariable)
	}
	plans, err := planPipelines(names, f.pipelines.Set, f.dictionaries)
	if err != nil {
		return err
	}
	var pipelines []*server.Pipeline
	for _, plan := range plans {
		f.pipelines.Set = plan.set
		loaded, err := a.load(ctx, plan.source, f.pipelines)
		if err != nil {
			return err
		}
		defer loaded.Close()
		pipelines = append(pipelines, server.NewPipeline(plan.name, loaded, cmp.Or(f.pipelines.Workers, runtime.GOMAXPROCS(0))))
	}

	// The port opens last, so that whoever can connect can be served.
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another port with --listen", err)
	}
	url := pageURL(listener.Addr().(*net.TCPAddr), options.Certificate != nil)
	if !address.IP.IsLoopback() && options.Certificate == nil {
		notef("without --tls-cert, text and the token cross the network unencrypted")
	}
	notef("serving at %s (Ctrl-C stops it)", url)
	if f.open {
		notef("ブラウザーで画面を開きます。使い終わるまで、このウィンドウは閉じないでください。")
		go openBrowser(url)
	}
	return server.Serve(ctx, listener, pipelines, options)
}

const tokenVariable = "KAISEKI_TOKEN"

var goodToken = regexp.MustCompile(`^[!-~]{16,}$`)

// access returns the options that say who may use the server. A token is never a flag's value, which other users could read.
func (f serveFlags) access() (server.Options, error) {
	o := server.Options{Token: os.Getenv(tokenVariable), Hosts: f.hosts}
	if f.tokenFile != "" {
		data, err := os.ReadFile(f.tokenFile)
		if err != nil {
			return o, usagef("--token-file: %w", err)
		}
		o.Token = strings.TrimPrefix(string(data), "\uFEFF")
	}
	given := o.Token != "" || f.tokenFile != ""
	if o.Token = strings.TrimSpace(o.Token); given && !goodToken.MatchString(o.Token) {
		return o, usagef("the token must be at least 16 ASCII characters with no space; `openssl rand -hex 16` makes one")
	}
	if len(f.hosts) > 0 && !given {
		return o, usagef("--allow-host lets others in, so it needs a token: give --token-file FILE, or set %s", tokenVariable)
	}
	if machine, err := os.Hostname(); err == nil && given {
		o.Hosts = append(o.Hosts, machine)
	}
	if f.certificateFile != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificateFile, f.tlsKey)
		if err != nil {
			return o, usagef("--tls-cert and --tls-key: %w", err)
		}
		o.Certificate = &certificate
	}
	return o, nil
}

func pageURL(address *net.TCPAddr, secure bool) string {
	scheme, name := "http", address.IP.String()
	if secure {
		scheme = "https"
	}
	if address.IP.IsUnspecified() {
		name = "127.0.0.1"
	}
	return scheme + "://" + net.JoinHostPort(name, strconv.Itoa(address.Port)) + "/"
}

func openBrowser(url string) {
	cmd := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	case "darwin":
		cmd = exec.Command("open", url)
	}
	if err := cmd.Run(); err != nil {
		notef("cannot start a browser (%v); open %s in one", err, url)
	}
}

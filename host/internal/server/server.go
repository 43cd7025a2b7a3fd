// Package server offers loaded pipelines over HTTP, and the page that uses them.
// It keeps a request's text in memory only, and only until the reply is sent.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/offset"
)

// Options say who may use a server.
type Options struct {
	// Token, if not empty, must come with every request for an analysis.
	Token string
	// Hosts are the names that the server answers to, beside localhost and its own address.
	Hosts []string
	// Certificate, if not nil, turns on HTTPS.
	Certificate *tls.Certificate
	// Offsets is what the offsets of the API's documents count.
	Offsets offset.Unit
	Version string
	Logger  hclog.Logger
}

type server struct {
	Options
	pipelines []*Pipeline
	pools     pools
}

// Serve answers requests until ctx ends, and then until those that are open have finished.
func Serve(ctx context.Context, listener net.Listener, pipelines []*Pipeline, options Options) error {
	s := &server{Options: options, pipelines: pipelines, pools: newPools()}
	web := &http.Server{
		Handler: s.routes(),
		// These two hold where no exchange has set a deadline of its own.
		ReadTimeout:    readPatience,
		WriteTimeout:   writePatience,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 32 << 10,
		ErrorLog:       log.New(options.Logger.StandardWriter(&hclog.StandardLoggerOptions{ForceLevel: hclog.Warn}), "", 0),
	}
	if options.Certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*options.Certificate}})
	}
	ended := make(chan error, 1)
	go func() { ended <- web.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.WithoutCancel(ctx))
	}
}

// A handler answers a request, or returns why it will not.
type handler func(*exchange) error

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	route := func(method, pattern string, h handler) {
		mux.Handle(pattern, s.handle(func(x *exchange) error {
			if x.Method != method && (x.Method != http.MethodHead || method != http.MethodGet) {
				x.w.Header().Set("Allow", method)
				return refuse(http.StatusMethodNotAllowed, "this address takes %s", method)
			}
			return h(x)
		}))
	}
	route(http.MethodPost, "/v1/pipelines/{name}", s.withToken(s.annotate))
	route(http.MethodGet, "/v1/pipelines", s.withToken(s.list))
	route(http.MethodGet, "/healthz", s.health)
	route(http.MethodGet, "/openapi.json", s.openAPI)
	route(http.MethodGet, "/{$}", pageFile)
	route(http.MethodGet, "/page/{file}", pageFile)
	route(http.MethodPost, "/page/preview", s.withToken(s.preview))
	route(http.MethodPost, "/page/recount", s.withToken(s.recount))
	route(http.MethodPost, "/page/table/{name}", s.withToken(s.table))
	mux.Handle("/", s.handle(func(*exchange) error { return errNoSuchAddress }))
	return mux
}

var errNoSuchAddress = refuse(http.StatusNotFound, "no such address; /openapi.json describes those that there are")

func (s *server) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := newExchange(w, r)
		defer func(start time.Time) {
			// The pattern is ours. The path, the query and the headers are the client's, and may hold anything.
			s.Logger.Info("request", "route", r.Pattern, "status", x.status, "took", time.Since(start))
		}(time.Now())
		setSafetyHeaders(w.Header())
		err := s.checkCaller(r)
		if err == nil {
			err = h(x)
		}
		if err == nil {
			return
		}
		if x.status != 0 {
			// Breaking the connection keeps a client from taking half a reply for the whole.
			panic(http.ErrAbortHandler)
		}
		reason, ok := errors.AsType[*refusal](err)
		if !ok {
			reason = refuse(http.StatusServiceUnavailable, "%v", err)
			if r.Context().Err() == nil {
				s.Logger.Error("a pipeline cannot run", "cause", err)
			}
		}
		x.fail(reason)
	}
}

// pipeline returns the pipeline that the request's path names.
func (s *server) pipeline(x *exchange) (*Pipeline, error) {
	names := make([]string, len(s.pipelines))
	for i, p := range s.pipelines {
		if names[i] = p.name; p.name == x.PathValue("name") {
			return p, nil
		}
	}
	return nil, refuse(http.StatusNotFound, "no pipeline of that name is served; choose from %s", strings.Join(names, ", "))
}

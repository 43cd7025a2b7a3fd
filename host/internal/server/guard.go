package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// setSafetyHeaders keeps replies out of caches, and the page from loading or sending anything elsewhere.
func setSafetyHeaders(h http.Header) {
	h.Set("Cache-Control", "no-store")
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
}

// checkCaller refuses what another site has made a browser send: by pointing
// its own name at this machine, which shows in Host, or directly, which shows in Origin.
func (s *server) checkCaller(r *http.Request) error {
	if !s.answersTo((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(http.StatusForbidden, "the Host header names another machine; use localhost, or start kaiseki serve with --allow-host NAME")
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return refuse(http.StatusForbidden, "the Origin header names another site; only the server's own page may call it from a browser")
		}
	}
	return nil
}

func (s *server) answersTo(name string) bool {
	// With a token the server may be behind a port mapping, at an address that it cannot know.
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || s.Token != "") {
		return true
	}
	is := func(host string) bool { return strings.EqualFold(host, strings.TrimSuffix(name, ".")) }
	return is("localhost") || slices.ContainsFunc(s.Hosts, is)
}

func (s *server) hasToken(r *http.Request) bool {
	if s.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Digests have one length, so the comparison's time tells nothing of the token's.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func (s *server) withToken(h handler) handler {
	return func(x *exchange) error {
		if !s.hasToken(x.Request) {
			x.w.Header().Set("WWW-Authenticate", `Bearer realm="kaiseki"`)
			return refuse(http.StatusUnauthorized, "send the server's token in the header Authorization: Bearer TOKEN")
		}
		return h(x)
	}
}

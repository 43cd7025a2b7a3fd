package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"
)

// A refusal is an error with its HTTP status. Its message never quotes a document.
type refusal struct {
	status  int
	Message string `json:"error"`
	// Cause lets the page put a common refusal in its own words.
	Cause string `json:"cause,omitempty"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, Message: fmt.Sprintf(format, args...)}
}

// An exchange is one request and its reply, with deadlines that a steady client never meets.
type exchange struct {
	*http.Request
	w       http.ResponseWriter
	control *http.ResponseController
	// status is 0 until the reply has begun.
	status   int
	bodyRead bool
	sending  pace
}

func newExchange(w http.ResponseWriter, r *http.Request) *exchange {
	return &exchange{
		Request: r, w: w, control: http.NewResponseController(w),
		bodyRead: r.ContentLength == 0, sending: pace{patience: writePatience},
	}
}

// A pace holds a client to leastBytesPerSecond, counting only the time spent waiting for it.
type pace struct {
	patience, behind time.Duration
}

// move reads or writes p, under the deadline that the client has left.
func (c *pace) move(p []byte, setDeadline func(time.Time) error, transfer func([]byte) (int, error)) (int, error) {
	start := time.Now()
	if err := setDeadline(start.Add(c.patience - c.behind)); err != nil {
		return 0, err
	}
	n, err := transfer(p)
	c.behind = max(0, c.behind+time.Since(start)-time.Duration(n)*time.Second/leastBytesPerSecond)
	return n, err
}

// An arrival is a body on its way in. It pays for bytes as they come, so a slow sender holds only what it has sent.
type arrival struct {
	x     *exchange
	pace  pace
	claim *claim
	size  int
}

func (a *arrival) Read(p []byte) (int, error) {
	n, err := a.pace.move(p, a.x.control.SetReadDeadline, a.x.Body.Read)
	switch a.size += n; {
	case int64(a.size) > a.claim.most:
		return n, tooLarge(a.claim.most)
	case a.size > smallBytes || a.claim.least > 0:
		if err := a.claim.grow(a.size); err != nil {
			return n, err
		}
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, refuse(http.StatusRequestTimeout, "the body arrived too slowly")
	case err != nil && !errors.Is(err, io.EOF):
		return n, refuse(http.StatusBadRequest, "the body was cut short")
	}
	return n, err
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB; send it in parts, or use kaiseki run", limit>>20)
}

// readBody returns the whole body, charged to the claim.
func (x *exchange) readBody(c *claim) ([]byte, error) {
	if x.ContentLength > c.most {
		return nil, tooLarge(c.most)
	}
	if coding := x.Header.Get("Content-Encoding"); coding != "" && coding != "identity" {
		return nil, refuse(http.StatusUnsupportedMediaType, "send the body uncompressed")
	}
	body, err := io.ReadAll(&arrival{x: x, pace: pace{patience: readPatience}, claim: c})
	if err != nil {
		return nil, err
	}
	x.bodyRead = true
	return body, x.control.SetReadDeadline(time.Time{})
}

// begin starts the reply.
func (x *exchange) begin(status int, contentType string) {
	x.status = status
	x.w.Header().Set("Content-Type", contentType)
	x.w.WriteHeader(status)
}

// Write sends more of the reply.
func (x *exchange) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, leastBytesPerSecond) {
		n, err := x.sending.move(piece, x.control.SetWriteDeadline, x.w.Write)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush passes on what has been written.
func (x *exchange) Flush() error {
	_, err := x.sending.move(nil, x.control.SetWriteDeadline, func([]byte) (int, error) { return 0, x.control.Flush() })
	return err
}

const jsonType = "application/json; charset=utf-8"

// send gives the whole reply.
func (x *exchange) send(status int, contentType string, body []byte) error {
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.begin(status, contentType)
	_, err := x.Write(body)
	return err
}

func (x *exchange) sendJSON(status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	return x.send(status, jsonType, append(body, '\n'))
}

// fail answers at once, and then lets the client finish sending: many a client
// reads no reply until it has, and would otherwise see only a broken connection.
func (x *exchange) fail(reason *refusal) {
	if !x.bodyRead {
		x.w.Header().Set("Connection", "close")
		_ = x.control.EnableFullDuplex() // HTTP/1 always can
	}
	if x.sendJSON(reason.status, reason) != nil || x.bodyRead || reason.status == http.StatusRequestTimeout {
		return
	}
	if x.Flush() == nil && x.control.SetReadDeadline(time.Now().Add(readPatience)) == nil {
		_, _ = io.Copy(io.Discard, x.Body)
	}
}

package rpc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A process is a plugin's process, as a go-plugin runner. go-plugin's own would hand it the
// host's standard input, and log whatever it prints, which after a panic may be a document.
type process struct {
	cmd       *exec.Cmd
	socketDir string
	log       *relay

	lifeline io.Closer
	stdout   *os.File
	exited   chan struct{}
}

func (p *process) Start(context.Context) error {
	var err error
	if p.lifeline, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, pluginEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer pluginEnd.Close()
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = pluginEnd, p.log, exitWait
	if err := p.cmd.Start(); err != nil {
		stdout.Close()
		return err
	}
	p.stdout, p.exited = stdout, make(chan struct{})
	go func() {
		_ = p.cmd.Wait() // cause reads the outcome from ProcessState
		// A child of the plugin may hold the other end open.
		stdout.Close()
		close(p.exited)
	}()
	return nil
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// cause says how a process that has exited ended.
func (p *process) cause() string {
	return fmt.Sprintf("its process ended (%v)%s", p.cmd.ProcessState, p.log.lastWords())
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) Kill(context.Context) error {
	// Closing the lifeline also ends a plugin that a wrapper script started as its child.
	p.lifeline.Close()
	return p.cmd.Process.Kill()
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

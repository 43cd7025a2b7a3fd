package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kaiseki-nlp/kaiseki/internal/testprograms"
)

// TestScripts runs testdata/script/*.txtar against the real programs. A script finds the
// checkout in $ROOT, and gets the misbehaving plugins with `env KAISEKI_PLUGIN_PATH=$FAKES`.
func TestScripts(t *testing.T) {
	programs, fakes := testprograms.Dir(t), testprograms.Fakes(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", programs+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("FAKES", fakes)
			env.Setenv("ROOT", testprograms.Root())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status is exec for a command that must end with a given exit status: status 2 kaiseki run.
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status CODE COMMAND [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}

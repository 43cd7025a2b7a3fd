//go:build ci && linux && amd64

package kernel

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

// TestNEONUnderQEMU runs this package's other tests on arm64. It needs Debian's qemu-user.
func TestNEONUnderQEMU(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "test", "-count=1", "-v", "-vet=asmdecl", "-exec=qemu-aarch64", ".")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "GOFLAGS=")
	output, err := cmd.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: TestVectorKernelsMatchPureGo")) {
		t.Fatalf("the NEON kernels did not pass (%v):\n%s", err, output)
	}
}

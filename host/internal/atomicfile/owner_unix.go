//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// copyOwner gives a file the owner and group of another.
func copyOwner(file *os.File, from fs.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	return file.Chown(int(stat.Uid), int(stat.Gid))
}

var descriptorPath = regexp.MustCompile(`^(?:/dev|/proc/\d+(?:/task/\d+)?)/fd/(\d+)$`)

// inherited returns a copy of the descriptor that a path such as /dev/fd/1 stands for, or nil for any other path.
func inherited(path string) (*os.File, error) {
	match := descriptorPath.FindStringSubmatch(path)
	if match == nil {
		return nil, nil
	}
	number, _ := strconv.Atoi(match[1])
	// One that closes on exec is this program's own, such as a plugin's socket.
	if flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
		return nil, &fs.PathError{Op: "open", Path: filepath.Join("/dev/fd", match[1]), Err: unix.EBADF}
	}
	copied, err := unix.FcntlInt(uintptr(number), unix.F_DUPFD_CLOEXEC, 0)
	return os.NewFile(uintptr(copied), path), err
}

package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// openUnnamed opens a file that has no name until link gives it one, so that not even SIGKILL leaves it behind.
func openUnnamed(dir string, perm fs.FileMode) (*os.File, error) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return nil, err
	}
	return os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, perm)
}

func link(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("/proc/self/fd/%d", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

// copyAttributes gives a file the extended attributes of the one at path, its access control list among them.
func copyAttributes(file *os.File, path string) {
	const longest = 64 << 10
	// A list inherited from the folder could let in people whom the old file kept out.
	_ = unix.Fremovexattr(int(file.Fd()), "system.posix_acl_access")
	names, value := make([]byte, longest), make([]byte, longest)
	size, _ := unix.Listxattr(path, names) // a file system may have none
	for name := range strings.SplitSeq(string(names[:max(size, 0)]), "\x00") {
		if size, err := unix.Getxattr(path, name, value); err == nil {
			_ = unix.Fsetxattr(int(file.Fd()), name, value[:size], 0) // some are the system's alone to set
		}
	}
}

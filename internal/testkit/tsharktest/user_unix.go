//go:build unix

package tsharktest

import (
	"fmt"
	"os"
	"syscall"
)

// nobody is the user and the group that tshark gets in place of root, for whom Wireshark 4.4 and later ignore Lua.
const nobody = 65534

func isRoot() bool { return os.Geteuid() == 0 }

func asOrdinaryUser() *syscall.SysProcAttr {
	if !isRoot() {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}

// publicTempDir passes over root's TMPDIR, which may be closed to others.
func publicTempDir() string {
	if isRoot() {
		return "/tmp"
	}
	return os.TempDir()
}

func handOver(path string) error {
	if !isRoot() {
		return nil
	}
	if err := os.Chown(path, nobody, nobody); err != nil {
		return fmt.Errorf("tshark may ignore Lua for root, and cannot run as user %d; run this as an ordinary user: %w", nobody, err)
	}
	return nil
}

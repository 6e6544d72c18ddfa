//go:build !unix

package tsharktest

import (
	"os"
	"syscall"
)

// Only Unix has a root, so here tshark runs as whoever starts it.

func asOrdinaryUser() *syscall.SysProcAttr { return nil }
func publicTempDir() string                { return os.TempDir() }
func handOver(string) error                { return nil }

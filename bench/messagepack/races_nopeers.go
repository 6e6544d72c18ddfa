//go:build !peers

package main

import (
	"errors"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

func races(*measure.Suite, *values) error {
	return errors.New("the peer's code is not built in: run go generate, then build with -tags peers")
}

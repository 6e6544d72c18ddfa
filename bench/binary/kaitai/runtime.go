//go:build peers

package main

// The compiled descriptions need these modules. The imports keep them in go.mod while they are not there.
import (
	_ "github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	_ "golang.org/x/text/encoding/unicode"
)

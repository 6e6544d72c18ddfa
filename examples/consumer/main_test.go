package main

import (
	"strings"
	"testing"
)

func TestTheServerRanksScores(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	if got, want := out.String(), "[{Ann 120}]\n[{Boris 300} {Ann 120}]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const passing = `
{"Action":"output","Package":"m/a","Test":"TestA","Output":"    a_test.go:1: noise\n"}
{"Action":"pass","Package":"m/a","Test":"TestA"}
{"Action":"output","Package":"m/a","Test":"TestB","Output":"    a_test.go:9: install Mono\n"}
{"Action":"output","Package":"m/a","Test":"TestB","Output":"--- SKIP: TestB\n"}
{"Action":"skip","Package":"m/a","Test":"TestB"}
{"Action":"output","Package":"m/a","Output":"ok m/a\n"}
{"Action":"pass","Package":"m/a"}
`

func TestSkipsAreListedWithTheirReason(t *testing.T) {
	var out strings.Builder
	assert.NoError(t, report(strings.NewReader(passing), &out))
	assert.Equal(t, "ok m/a\n\ninstall Mono\n\ta.TestB\n\n1 passed, 0 failed, 1 skipped\n", out.String())
}

func TestEveryKindOfFailureFails(t *testing.T) {
	for want, events := range map[string]string{
		"0 passed":   "",
		"wrong\n":    passing + `{"Action":"output","Package":"b","Test":"T","Output":"wrong\n"} {"Action":"fail","Package":"b","Test":"T"}`,
		"panic\n":    passing + `{"Action":"output","Package":"b","Test":"T","Output":"panic\n"} {"Action":"fail","Package":"b"}`,
		"undefined:": passing + `{"Action":"build-output","Output":"undefined: x\n"} {"Action":"fail","Package":"b"}`,
	} {
		var out strings.Builder
		assert.Error(t, report(strings.NewReader(events), &out), want)
		assert.Contains(t, out.String(), want)
	}
}

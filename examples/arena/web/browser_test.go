package main

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// browser is a tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	errors []string // that its console shows
}

func newBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("PKTGEN_REQUIRE_CHROMIUM") == "1" {
			t.Fatal(err)
		}
		t.Skip("needs chromium on PATH; on Debian, install the package chromium")
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // root cannot start it otherwise
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithBrowserOption(chromedp.WithDialTimeout(patience)))
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Run(ctx))

	b := &browser{t: t, ctx: ctx}
	chromedp.ListenTarget(ctx, b.noteError)
	b.run(chromedp.EmulateViewport(900, 580))
	return b
}

func (b *browser) noteError(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.errors = append(b.errors, e.ExceptionDetails.Error())
	case *runtime.EventConsoleAPICalled:
		if e.Type == runtime.APITypeError {
			b.errors = append(b.errors, "a call of console.error")
		}
	case *cdplog.EventEntryAdded:
		if e.Entry.Level == cdplog.LevelError {
			b.errors = append(b.errors, e.Entry.Text)
		}
	}
}

func (b *browser) consoleErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.errors
}

func (b *browser) run(action chromedp.Action) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b.t, chromedp.Run(ctx, action))
}

// evaluate runs the body of an async function in the page, and reads what it returns as JSON.
func (b *browser) evaluate(body string, result any) {
	b.t.Helper()
	b.run(chromedp.Evaluate("(async () => {"+body+"})()", result, func(p *runtime.EvaluateParams) *runtime.EvaluateParams {
		return p.WithAwaitPromise(true)
	}))
}

// await waits until an expression is true in the page.
func (b *browser) await(expression string) {
	b.t.Helper()
	b.run(chromedp.Poll(expression, nil, chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(patience)))
}

func (b *browser) text(id string) (text string) {
	b.t.Helper()
	b.evaluate(`return document.getElementById("`+id+`").textContent`, &text)
	return text
}

// keys presses or releases keys as a keyboard would, and returns when the page has handled that.
func (b *browser) keys(kind input.KeyType, codes ...string) {
	b.t.Helper()
	for _, code := range codes {
		b.run(input.DispatchKeyEvent(kind).WithCode(code))
	}
}

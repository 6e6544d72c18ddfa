package main

import (
	"embed"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

//go:embed page
var embedded embed.FS

// newSite serves the page, its script and its WebSocket.
func newSite(room *room, name string) (http.Handler, error) {
	files, err := fs.Sub(embedded, "page")
	if err != nil {
		return nil, err
	}
	script, err := bundle(files, "main.ts")
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /main.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(script)
	})
	routes.HandleFunc("GET /play", room.serveSocket)
	return onlyForHost(name, routes), nil
}

// onlyForHost stops DNS rebinding. A stranger can point a name of their own at this machine,
// and their page then has the same origin as the socket that it opens. An IP address cannot be pointed elsewhere.
func onlyForHost(name string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		_, err := netip.ParseAddr(host)
		if err == nil || strings.EqualFold(host, "localhost") || name != "" && strings.EqualFold(host, name) {
			next.ServeHTTP(w, r)
			return
		}
		http.Error(w, "This server does not answer to that name. Use its IP address, or start it with -name.", http.StatusForbidden)
	})
}

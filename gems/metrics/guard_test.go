package metrics

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

// The requests are made in memory, since a test has only loopback to listen on.
func TestOnTheNetworkOnlyProfilesNeedAKnownName(t *testing.T) {
	handler := guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), []string{"listed.example"})
	arrived := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
	for url, want := range map[string]int{
		"http://game.example/metrics":            http.StatusOK,
		"http://game.example/readyz":             http.StatusOK,
		"http://game.example/debug/pprof/heap":   http.StatusForbidden,
		"http://listed.example/debug/pprof/heap": http.StatusOK,
		"http://192.0.2.1/debug/pprof/heap":      http.StatusOK,
	} {
		answer := httptest.NewRecorder()
		if handler.ServeHTTP(answer, httptest.NewRequestWithContext(arrived, http.MethodGet, url, nil)); answer.Code != want {
			t.Errorf("%s gave %d, want %d", url, answer.Code, want)
		}
	}
}

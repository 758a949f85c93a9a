package metrics

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
)

const (
	readTimeout    = 10 * time.Second
	writeTimeout   = 30 * time.Second // pprof adds the length of a profile
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 16 << 10
	maxScrapes     = 8 // at one time
)

// newHandler never waits for a world, so it answers while one hangs.
func newHandler(a *app.App, registry *prometheus.Registry, config config) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if a.Worlds()[0].Hung {
			http.Error(w, "the main world hangs", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch main := a.Worlds()[0]; {
		case stopping(a):
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		case main.Hung:
			http.Error(w, "the main world hangs", http.StatusServiceUnavailable)
		case main.Frames == 0:
			http.Error(w, "starting", http.StatusServiceUnavailable)
		default:
			fmt.Fprintln(w, "ok")
		}
	})
	if config.Profiling {
		mux.HandleFunc("/debug/pprof/", pprof.Index)
		mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
		mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
		// The command line is left out, since --regset can put a password there.
	}
	return guard(mux, config.Hosts)
}

// serve answers at address until the module's context ends.
func serve(env *gem.Environment, address string, handler http.Handler) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("the Metrics Gem cannot serve: %w; free that address, or choose another with --regset /Metrics/Address=HOST:PORT", err)
	}
	server := &http.Server{
		Handler:     handler,
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(env.Logger.Handler(), slog.LevelWarn),
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			env.Logger.Error("metrics are no longer served", "error", err)
		}
	}()
	env.Context.OnEnd(func() {
		_ = server.Close() // a scrape that is cut off is simply missed
		<-done
	})
	env.Logger.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	return nil
}

// Package metrics is the Metrics Gem. It serves Prometheus metrics, health and
// readiness checks and, if asked, pprof over HTTP, at the address in the setting
// /Metrics/Address.
//
// Gems add metrics of their own with package meter, which does not link this one.
package metrics

import (
	"errors"
	"fmt"
	"net"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/metrics/internal/sink"
)

const defaultAddress = "127.0.0.1:9464"

// config is the setting /Metrics.
type config struct {
	Address   string
	Hosts     []string // the names that the server goes by
	Profiling bool
}

// Gem declares the module. It has no system component, because that would take
// an entity id and so shift those of the simulation.
var Gem = gem.Declare("Metrics", func() *gem.Module { return new(gem.Module) }, gem.OnInitialize(initialize))

func initialize(env *gem.Environment) error {
	if env.Kind == gem.Editor {
		return nil
	}
	a := app.Of(env.Context.World())
	if a == nil {
		return errors.New("there is no application to measure; load the module through package app")
	}
	config := config{Address: defaultAddress}
	if err := env.Settings.Decode("/Metrics", &config); err != nil {
		return err
	}
	ownName, _, err := net.SplitHostPort(config.Address)
	if err != nil {
		return fmt.Errorf("/Metrics/Address: %w; give a host and a port, such as %s", err, defaultAddress)
	}
	config.Hosts = append(config.Hosts, ownName)

	worlds := newWorldCollector(a)
	registry := prometheus.NewRegistry()
	registry.MustRegister(worlds, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	series, err := newGemSeries(registry)
	if err != nil {
		return err
	}
	if err := errors.Join(worlds.watchAll(env.Context), sink.Shared.Publish(env.Context, series)); err != nil {
		return err
	}

	handler := newHandler(a, registry, config)
	if serve(env, config.Address, handler) == nil {
		return nil
	}
	// In a hot reload, modules load while the old version still has the port. So
	// only a second failure counts, when the first frame is about to run.
	return a.Handle().Post(func(*entity.World) {
		if !stopping(a) && !env.Context.Ended() {
			if err := serve(env, config.Address, handler); err != nil {
				a.Handle().Stop(err)
			}
		}
	})
}

func stopping(a *app.App) bool {
	select {
	case <-a.Handle().Stopping():
		return true
	default:
		return false
	}
}

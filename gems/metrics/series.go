package metrics

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/facet-engine/facet/gems/metrics/internal/sink"
)

// maxSeries bounds the series that Gems add.
const maxSeries = 1000

// gemSeries holds the series that Gems add through package meter.
type gemSeries struct {
	registry *prometheus.Registry

	mu    sync.Mutex
	count int
	names names
}

// newGemSeries keeps the names that the registry has so far for the engine.
func newGemSeries(registry *prometheus.Registry) (*gemSeries, error) {
	families, err := registry.Gather()
	g := &gemSeries{registry: registry, names: names{}}
	for _, f := range families {
		g.names.add(f.GetName(), builtIn)
	}
	return g, err
}

func (g *gemSeries) Counter(s sink.Series) (add func(float64), err error) {
	counter, err := share(g, s, "counter", prometheus.NewCounter(prometheus.CounterOpts{Name: s.Name, Help: s.Help, ConstLabels: s.Labels}))
	if err != nil {
		return nil, err
	}
	return counter.Add, nil
}

func (g *gemSeries) Gauge(s sink.Series) (add, set func(float64), err error) {
	gauge, err := share(g, s, "gauge", prometheus.NewGauge(prometheus.GaugeOpts{Name: s.Name, Help: s.Help, ConstLabels: s.Labels}))
	if err != nil {
		return nil, nil, err
	}
	return gauge.Add, gauge.Set, nil
}

func (g *gemSeries) Histogram(s sink.Series, bounds []float64) (observe func(float64), err error) {
	// NewHistogram would panic at either mistake.
	if _, reserved := s.Labels["le"]; reserved {
		return nil, errors.New(`a histogram uses the label "le" itself; choose another name`)
	}
	for i := 1; i < len(bounds); i++ {
		if !(bounds[i-1] < bounds[i]) {
			return nil, fmt.Errorf("the bound %v follows %v; give them in ascending order", bounds[i], bounds[i-1])
		}
	}
	histogram, err := share(g, s, "histogram", prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: s.Name, Help: s.Help, ConstLabels: s.Labels, Buckets: slices.Clone(bounds),
	}))
	if err != nil {
		return nil, err
	}
	return histogram.Observe, nil
}

// share registers a series, or returns the one that is there already.
func share[C prometheus.Collector](g *gemSeries, s sink.Series, kind string, fresh C) (none C, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.names.check(s, kind); err != nil {
		return none, err
	}
	err = g.registry.Register(fresh)
	if earlier, ok := errors.AsType[prometheus.AlreadyRegisteredError](err); ok {
		if same, ok := earlier.ExistingCollector.(C); ok {
			return same, nil
		}
	}
	if err != nil {
		return none, err
	}
	if g.count == maxSeries {
		g.registry.Unregister(fresh)
		return none, fmt.Errorf("there are %d series already; use labels with fewer values", maxSeries)
	}
	g.count++
	g.names.add(s.Name, kind)
	return fresh, nil
}

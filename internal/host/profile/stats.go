package profile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/facet-engine/facet/app"
)

// bucketRatio is the precision of a percentile. Counting frames in buckets keeps
// memory flat in a run of any length.
const bucketRatio = 1.01

// Stats sums up frames. The zero value is ready.
type Stats struct {
	frames, overruns int
	total, longest   time.Duration
	buckets          map[int]int
	byType           map[string]share
}

type share struct {
	name  string
	time  time.Duration
	calls int
}

func (s *Stats) add(f app.Frame, spans []span) {
	if s.buckets == nil {
		s.buckets, s.byType = map[int]int{}, map[string]share{}
	}
	s.frames++
	if f.Overrun {
		s.overruns++
	}
	s.total, s.longest = s.total+f.Duration, max(s.longest, f.Duration)
	s.buckets[int(math.Ceil(math.Log(float64(max(f.Duration, 1)))/math.Log(bucketRatio)))]++
	for _, st := range spans {
		sum := s.byType[st.name()]
		s.byType[st.name()] = share{st.name(), sum.time + st.Duration, sum.calls + st.calls}
	}
}

// percentile returns a time that the given percentage of frames did not exceed.
func (s *Stats) percentile(percent float64) time.Duration {
	left := int(math.Ceil(float64(s.frames) * percent / 100))
	for _, bucket := range slices.Sorted(maps.Keys(s.buckets)) {
		if left -= s.buckets[bucket]; left <= 0 {
			return min(time.Duration(math.Pow(bucketRatio, float64(bucket))), s.longest)
		}
	}
	return s.longest
}

// Print writes the frame times, and the time by component type, most first.
func (s *Stats) Print(to io.Writer) error {
	if s.frames == 0 {
		_, err := fmt.Fprintln(to, "No frames were run.")
		return err
	}
	ms := func(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1000) }
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d frames, %d over their step: p50 %s, p90 %s, p99 %s, max %s\n",
		s.frames, s.overruns, ms(s.percentile(50)), ms(s.percentile(90)), ms(s.percentile(99)), ms(s.longest))
	fmt.Fprintln(table, "component\tcalls\ttime\teach frame\tshare")

	shares := slices.SortedFunc(maps.Values(s.byType), func(a, b share) int {
		return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.name, b.name))
	})
	rest := share{name: "(queues, system ticks, measuring)", time: s.total, calls: s.frames}
	for _, sh := range shares {
		rest.time -= sh.time
	}
	for _, sh := range append(shares, rest) {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%.1f%%\n", sh.name, sh.calls, ms(sh.time),
			ms(sh.time/time.Duration(s.frames)), 100*float64(sh.time)/float64(max(s.total, 1)))
	}
	return table.Flush()
}

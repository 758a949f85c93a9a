// Ratios reads the output of package bench's benchmarks on standard input, and
// prints a Markdown table that sets each beside its baseline and its target.
// Where a benchmark ran several times, its fastest run counts.
//
// With -fastest it takes each run's fastest pass in place of the mean, which is
// steadier on a busy machine but hides costs that come only now and then.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// targets holds the highest ratio to its baseline that each benchmark aims for.
var targets = map[string]float64{
	"Broadcast": 1.15, "Tick": 2, "Event": 3, "EventRandom": 0.6, "Queue": 20,
	"Life": 200, "Spawn": 32, "Query": 2, "QuerySlices": 1.1,
	"QueryChurned": 1.5, "QuerySlicesChurned": 1.5, "QueryMixed": 1.5, "QuerySlicesMixed": 1.5,
	"Checkpoint": 10, "Rewind": 10, "CheckpointData": 10, "RewindData": 10, "CheckpointTimers": 10, "RewindTimers": 10,
	"Parallel":  1 / 1.7,
	"ScaleTick": 2, "ScaleFrame": 2, "ScaleEvent": 2, "ScaleLife": 2, "ScaleSpawn": 2, "ScaleQuery": 2,
}

// A run maps the units of one line of results to their values.
type run map[string]float64

// A row is the fastest runs of one benchmark. It may have no baseline.
type row struct {
	name            string
	facet, baseline run
}

var resultLine = regexp.MustCompile(`^Benchmark(\w+)/(facet|baseline)(?:-\d+)?\s+\d+\s+(.*)`)

func main() {
	fastest := flag.Bool("fastest", false, "use the fastest pass of each run, not the mean")
	flag.Parse()
	rows, err := read(os.Stdin, *fastest)
	if err != nil {
		fmt.Fprintln(os.Stderr, "ratios:", err)
		os.Exit(1)
	}
	fmt.Print(table(rows))
}

func read(results io.Reader, fastest bool) ([]*row, error) {
	var rows []*row
	byName := map[string]*row{}
	lines := bufio.NewScanner(results)
	for lines.Scan() {
		if strings.Contains(lines.Text(), "FAIL") {
			return nil, fmt.Errorf("the run failed, so it has no figures; run it alone to see why: %s", lines.Text())
		}
		match := resultLine.FindStringSubmatch(lines.Text())
		if match == nil {
			continue
		}
		r := byName[match[1]]
		if r == nil {
			r = &row{name: match[1]}
			byName[r.name], rows = r, append(rows, r)
		}
		best := &r.facet
		if match[2] == "baseline" {
			best = &r.baseline
		}
		latest := parse(match[3])
		if pass, ok := latest["fastest-ns/op"]; ok && fastest {
			latest["ns/entity"] *= pass / latest["ns/op"]
			latest["ns/op"] = pass
		}
		if *best == nil || latest["ns/op"] < (*best)["ns/op"] {
			*best = latest
		}
	}
	if lines.Err() == nil && len(rows) == 0 {
		return nil, errors.New("no results on standard input; pipe in the output of go test ./bench -bench")
	}
	return rows, lines.Err()
}

// parse reads pairs of a value and its unit.
func parse(text string) run {
	values, fields := run{}, strings.Fields(text)
	for i := 0; i+1 < len(fields); i += 2 {
		if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
			values[fields[i+1]] = value
		}
	}
	return values
}

func table(rows []*row) string {
	var out strings.Builder
	out.WriteString("| Benchmark | Facet, ns | Baseline, ns | Ratio | Target | Pass, ms | Allocations | Notes |\n|---|--:|--:|--:|--:|--:|--:|---|\n")
	for _, r := range rows {
		if r.facet != nil {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(r.cells(), " | "))
		}
	}
	return out.String()
}

func (r *row) cells() []string {
	var baseline, ratio, target string
	var notes []string
	if r.baseline != nil {
		times := r.facet["ns/entity"] / r.baseline["ns/entity"]
		baseline, ratio = fmt.Sprintf("%.2f", r.baseline["ns/entity"]), fmt.Sprintf("%.2f", times)
		if limit, ok := targets[r.name]; ok {
			target = fmt.Sprintf("%.3g", limit)
			if times > limit {
				notes = append(notes, "missed")
			}
		}
	}
	if size, ok := r.facet["B/entity"]; ok {
		notes = append(notes, fmt.Sprintf("%.0f B/entity", size))
	}
	return []string{
		r.name, fmt.Sprintf("%.2f", r.facet["ns/entity"]), baseline, ratio, target,
		fmt.Sprintf("%.2f", r.facet["ns/op"]/1e6), fmt.Sprintf("%.0f", r.facet["allocs/op"]), strings.Join(notes, ", "),
	}
}

// Reload times the way from saving a Go file to running it under facet run --watch,
// for two builds of the facet command. Run it at the root of the repository:
//
//	go run ./bench/reload OLD-FACET NEW-FACET
//
// Each command watches its own copy of the arena, as a user's module. In turn, each
// gets an edit to a method of the Gem Combat, which counts as running once its
// new code has printed a line. The next edit waits until both are idle.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	arena  = "examples/arena"
	edited = "Gems/Combat/health.go"
	anchor = "error { return HealthBus.Connect("
)

var (
	rounds  = flag.Int("rounds", 7, "the number of edits for each command")
	declare = flag.Bool("declare", false, "change a declaration too, which prefabs may depend on")
)

func main() {
	flag.Parse()
	if flag.NArg() != 2 || *rounds < 1 {
		fmt.Fprintln(os.Stderr, "usage: reload [-rounds N] [-declare] OLD-FACET NEW-FACET")
		os.Exit(2)
	}
	if err := compare(flag.Args(), *rounds); err != nil {
		fmt.Fprintln(os.Stderr, "reload:", err)
		os.Exit(1)
	}
}

func compare(commands []string, rounds int) error {
	var games []*game
	for _, command := range commands {
		g := new(game)
		defer g.close()
		if err := g.start(command); err != nil {
			return err
		}
		games = append(games, g)
	}
	var clock, processor, total [2][]time.Duration
	for round := range rounds + 1 {
		for i, g := range games {
			began, used := time.Now(), g.processorTime()
			if err := g.edit(); err != nil {
				return err
			}
			clock[i], processor[i] = append(clock[i], time.Since(began)), append(processor[i], g.processorTime()-used)
			if err := g.awaitIdle(); err != nil {
				return err
			}
			if total[i] = append(total[i], g.processorTime()-used); round == 0 { // it fills the caches
				clock[i], processor[i], total[i] = nil, nil, nil
			}
		}
	}
	fmt.Println("| Median | Old | New | Ratio |\n|---|--:|--:|--:|")
	printRow("From the save to running", clock)
	printRow("Processor time until then, on Linux", processor)
	printRow("Processor time in all", total)
	return nil
}

func printRow(name string, times [2][]time.Duration) {
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2].Seconds() }
	fmt.Printf("| %s | %.2f s | %.2f s | %.2f |\n", name, median(0), median(1), median(1)/median(0))
}

// A game is a copy of the arena that a command watches.
type game struct {
	dir, source string
	cmd         *exec.Cmd
	log         *bufio.Scanner
}

func (g *game) start(command string) (err error) {
	if command, err = filepath.Abs(command); err != nil {
		return err
	}
	if g.dir, err = os.MkdirTemp("", "facet-reload-"); err != nil {
		return err
	}
	if err := g.copyArena(); err != nil {
		return err
	}
	if output, err := exec.Command(command, "sync", g.dir).CombinedOutput(); err != nil {
		return fmt.Errorf("%s sync: %w\n%s", command, err, output)
	}
	cmd := exec.Command(command, "run", g.dir, "--watch")
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	g.cmd, g.log = cmd, bufio.NewScanner(log)
	return g.await("Running, and watching")
}

func (g *game) copyArena() error {
	err := fs.WalkDir(os.DirFS(arena), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".facet":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(g.dir, name), 0o755)
		}
		content, err := os.ReadFile(filepath.Join(arena, name))
		text := strings.ReplaceAll(string(content), "github.com/facet-engine/facet/"+arena, "example.com/arena")
		if name == edited {
			g.source = text
		}
		return errors.Join(err, os.WriteFile(filepath.Join(g.dir, name), []byte(text), 0o644))
	})
	if err == nil && !strings.Contains(g.source, anchor) {
		err = fmt.Errorf("%s no longer holds %q", edited, anchor)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(g.dir, "go.mod"), []byte("module example.com/arena\n\ngo 1.26\n"), 0o644))
}

// edit saves code that no build has seen, and waits for it to run.
func (g *game) edit() error {
	mark := fmt.Sprint("edit ", time.Now().UnixNano())
	text := strings.Replace(g.source, anchor, fmt.Sprintf("error { println(%q); return HealthBus.Connect(", mark), 1)
	if *declare {
		text += fmt.Sprintf("\nconst Edit = %q\n", mark)
	}
	if err := os.WriteFile(filepath.Join(g.dir, edited), []byte(text), 0o644); err != nil {
		return err
	}
	return g.await(mark)
}

// awaitIdle waits for the end of the reload, and of any build that follows it.
func (g *game) awaitIdle() error {
	err := g.await("Reloaded")
	for quiet := 0; quiet < 10; quiet++ {
		time.Sleep(50 * time.Millisecond)
		if building, _ := filepath.Glob(filepath.Join(g.dir, ".facet", "*.busy")); building != nil {
			quiet = 0
		}
	}
	return err
}

func (g *game) await(start string) error {
	var lines []string
	for g.log.Scan() {
		line := g.log.Text()
		if strings.HasPrefix(line, start) {
			return nil
		}
		if lines = append(lines, line); strings.HasPrefix(line, "The reload failed") || strings.HasPrefix(line, "Nothing is running") {
			break
		}
	}
	return fmt.Errorf("%s did not print %q:\n%s", g.cmd.Path, start, strings.Join(lines, "\n"))
}

// processorTime is that of the command and of its children that have ended, or
// zero where there is no /proc. It is steadier than the clock on a busy machine.
func (g *game) processorTime() (total time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", g.cmd.Process.Pid))
	if err != nil {
		return 0
	}
	for _, field := range strings.Fields(string(stat[strings.LastIndex(string(stat), ")"):]))[12:16] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

func (g *game) close() {
	if g.cmd != nil {
		if g.cmd.Process.Signal(os.Interrupt) != nil {
			_ = g.cmd.Process.Kill() // as on Windows
		}
		_ = g.cmd.Wait() // it was told to stop
	}
	os.RemoveAll(g.dir)
}

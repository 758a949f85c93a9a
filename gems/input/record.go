package input

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/tick"
)

// hashEvery is how many frames lie between two hashes of the world. The file is
// brought up to date with each, so a crash loses no more than that.
const hashEvery = 60

// A recorder carries out --record.
type recorder struct {
	player *player
	path   string
	frames int
	open   step          // the line that is not written yet
	place  packedPointer // in the last that is

	mu      sync.Mutex   // any world may read the user's data
	pending bytes.Buffer // what the file lacks
	file    *os.File     // nil until it is first written, so a run that cannot start replaces nothing
}

func (p *player) record(ctx entity.Context, path string) error {
	if err := checkReplaceable(path); err != nil {
		return fmt.Errorf("--record %s: %w", path, err)
	}
	r := &recorder{player: p, path: path}
	r.println(recordingWord, recordingVersion)
	if a := app.Of(p.world); a != nil {
		c := a.Config()
		r.println("seed", c.Seed)
		r.println("rate", cmp.Or(c.Pace.Rate, app.DefaultRate))
		if c.Level != "" {
			r.println("level", c.Level)
		}
	}
	gem.HostOf(p.world).UserData.Observe(func(name string, data []byte) {
		r.println("file", name, base64.StdEncoding.EncodeToString(data))
	})
	p.recorder = r
	ctx.OnEnd(r.close)
	return nil
}

// checkReplaceable refuses a file that is neither empty nor an earlier recording.
func checkReplaceable(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := bufio.NewReader(file).Peek(len(recordingWord))
	if len(start) == 0 && errors.Is(err, io.EOF) || string(start) == recordingWord {
		return nil
	}
	return errors.New("the file exists, and is not a recording; name another")
}

func (r *recorder) println(words ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(&r.pending, words...)
}

func (r *recorder) add(f frameData, events []Event) {
	if f.Before = 0; f != r.open.frame || len(events) > 0 {
		r.endLine()
		r.open = step{frame: f, events: events}
	}
	r.open.frames++
	if r.frames++; r.frames%hashEvery == 0 {
		tick.AfterStep(r.player.world, r.writeHash)
	}
}

func (r *recorder) endLine() {
	if r.open.frames > 0 {
		r.println(r.open.format(r.player.table, r.place))
		r.open.frames, r.open.events, r.place = 0, nil, r.open.frame.Place
	}
}

func (r *recorder) writeHash() {
	r.endLine()
	if hash, err := r.player.world.Hash(); err == nil { // else jobs are waiting, and the next will do
		r.println("hash", fmt.Sprintf("%#x", hash))
	}
	r.report(r.flush())
}

func (r *recorder) flush() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.file == nil {
		if r.file, err = os.Create(r.path); err != nil {
			return err
		}
	}
	_, err = r.pending.WriteTo(r.file)
	return err
}

func (r *recorder) close() {
	if r.frames > 0 {
		r.endLine()
		r.report(errors.Join(r.flush(), r.file.Close()))
	}
}

func (r *recorder) report(err error) {
	if err != nil {
		r.player.handle.Stop(fmt.Errorf("--record: %w", err))
	}
}

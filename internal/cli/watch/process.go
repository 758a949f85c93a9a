package watch

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/facet-engine/facet/internal/host/handover"
)

// patience is how long a launcher may take to answer or to exit.
const patience = 20 * time.Second

// errEnded is a launcher that exited instead of answering. It has printed why.
var errEnded = errors.New("the launcher ended")

// errOver is a launcher that finished its run while its successor was being built.
var errOver = errors.New("the run is over")

// A process is a launcher that the supervisor has started.
type process struct {
	cmd    *exec.Cmd
	link   *handover.Link
	exited chan struct{}
	err    error // set before exited is closed
}

// startProcess starts a version, and returns once its modules are loaded.
func (s *session) startProcess(v Version) (*process, error) {
	socket := filepath.Join(s.dir, "socket")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	defer listener.Close()

	p := &process{cmd: v.Command(), exited: make(chan struct{})}
	p.cmd.Env = append(p.cmd.Environ(), handover.SocketVariable+"="+socket)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.cmd.Wait()
		listener.Close() // for one that exits before it connects
		close(p.exited)
	}()
	giveUp := time.AfterFunc(patience, func() { listener.Close() })
	defer giveUp.Stop()

	conn, err := listener.Accept()
	if err != nil {
		p.kill()
		return nil, errEnded
	}
	p.link = handover.NewLink(conn)
	if _, err := p.receive(); err != nil {
		return nil, err
	}
	return p, nil
}

// receive waits for the next message. If none comes, the process is gone when it returns.
func (p *process) receive() (handover.Message, error) {
	select {
	case m, ok := <-p.link.Received:
		if !ok {
			p.stop()
			return m, errEnded
		}
		return m, nil
	case <-time.After(patience):
		p.kill()
		return handover.Message{}, fmt.Errorf("the launcher did not answer in %v, and was killed", patience)
	}
}

// stop has the process end in order, which it does when it loses its supervisor.
func (p *process) stop() {
	p.link.Close()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.kill()
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has exited
	<-p.exited
	if p.link != nil {
		p.link.Close()
	}
}

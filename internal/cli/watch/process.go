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

const (
	// answerTimeout is how long a launcher may take to answer or to exit.
	answerTimeout = 20 * time.Second
	// writeTimeout takes its place while the launcher writes a snapshot.
	writeTimeout = 10 * time.Minute
)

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
	// finished says that it has carried out --save. It is known once stop has returned.
	finished bool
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
	giveUp := time.AfterFunc(answerTimeout, func() { listener.Close() })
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

// receive waits for the next answer. If none comes, the process is gone when it returns.
func (p *process) receive() (handover.Message, error) {
	for limit, received := answerTimeout, p.link.Received; ; {
		var exited chan struct{}
		if received == nil { // only now is it sure that no message is left
			exited = p.exited
		}
		select {
		case m, ok := <-received:
			switch {
			case !ok:
				received, limit = nil, answerTimeout
			case m.Kind == handover.Writing:
				limit = writeTimeout
			case m.Kind == handover.Finished:
				p.finished, limit = true, answerTimeout
			default:
				return m, nil
			}
		case <-exited:
			p.link.Close()
			return handover.Message{}, errEnded
		case <-time.After(limit):
			p.kill()
			return handover.Message{}, fmt.Errorf("the launcher did not answer in %v, and was killed", limit)
		}
	}
}

// stop has the process end in order, if it has not ended.
func (p *process) stop() {
	p.link.Send(handover.Message{Kind: handover.Stop})
	for {
		if _, gone := p.receive(); gone != nil {
			return
		}
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if it has exited
	<-p.exited
	if p.link != nil {
		p.link.Close()
	}
}

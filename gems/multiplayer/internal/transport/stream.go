//go:build !js

package transport

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
)

// A stream is a carrier over bytes, with each packet's length before it.
type stream struct {
	in      *bufio.Reader
	out     io.WriteCloser
	maxRead int // of a packet's body
}

func newStream(over io.ReadWriteCloser, maxRead int) *stream {
	return &stream{in: bufio.NewReader(over), out: over, maxRead: maxRead}
}

func (s *stream) read() ([]byte, error) {
	size, err := binary.ReadUvarint(s.in)
	if err != nil {
		return nil, err
	}
	if size > 1+uint64(s.maxRead) {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", size-1, s.maxRead)
	}
	packet := make([]byte, size)
	_, err = io.ReadFull(s.in, packet)
	return packet, err
}

func (s *stream) write(packet []byte) error {
	framed := make([]byte, 0, binary.MaxVarintLen32+len(packet))
	_, err := s.out.Write(append(binary.AppendUvarint(framed, uint64(len(packet))), packet...))
	return err
}

func (s *stream) close() { _ = s.out.Close() } // nothing more is wanted of it

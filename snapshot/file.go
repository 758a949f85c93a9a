package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"reflect"
	"sync"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/values"
	"github.com/facet-engine/facet/property"
)

// MaxSize is the most bytes that the snapshots of one file can take.
const MaxSize = 1 << 30

// Why a file is refused, for errors.Is.
var (
	ErrNotSnapshot = errors.New("not a Facet snapshot")
	ErrTruncated   = errors.New("the snapshot is cut short")
	ErrCorrupt     = errors.New("the snapshot is damaged")
	ErrTooLarge    = errors.New("the snapshot is too large")
	ErrNewer       = errors.New("the snapshot is from a newer version")
)

// A file is the magic, the format's version in 4 bytes, the size of the body in
// 8, the body's CRC-32 in 4, and the body. Numbers are little-endian.
const (
	magic      = "FACETSNP"
	version    = 2
	headerSize = len(magic) + 4 + 8 + 4
)

// An entry is one world of a file's body, which is a list of them.
type entry[Content any] struct {
	Name    string
	Labels  map[string]string
	Content Content
}

var bodyPlan = sync.OnceValue(func() *values.Plan { return values.Compile(describe[[]entry[content]]()) })

func describe[T any]() *property.Type {
	t, err := property.Describe(reflect.TypeFor[T]())
	if err != nil {
		panic(err) // the types are this package's own
	}
	return t
}

// Save writes snapshots to a file. A crash or a full disk leaves the old file whole.
func Save(path string, snapshots ...*Snapshot) error {
	data, err := encode(snapshots)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, data)
}

// Write writes snapshots to a stream.
func Write(w io.Writer, snapshots ...*Snapshot) error {
	data, err := encode(snapshots)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func encode(snapshots []*Snapshot) ([]byte, error) {
	if len(snapshots) == 0 {
		return nil, errors.New("there is no snapshot to write")
	}
	entries, size := make([]entry[content], len(snapshots)), headerSize
	for i, s := range snapshots {
		entries[i] = entry[content]{s.Name, s.Labels, s.content}
		size += 32 * len(s.content.World.Entities) // a guess, to spare some copying
		for _, t := range s.content.Types {
			size += len(t.Values)
		}
	}
	data := bodyPlan().Append(make([]byte, headerSize, size), values.Pointer(&entries))
	body := data[headerSize:]
	if len(body) > MaxSize {
		return nil, tooLarge(uint64(len(body)))
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), version)
	header = binary.LittleEndian.AppendUint64(header, uint64(len(body)))
	copy(data, binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(body)))
	return data, nil
}

func tooLarge(size uint64) error {
	return fmt.Errorf("%w: %d bytes, and the limit is %d; save fewer worlds in each file", ErrTooLarge, size, MaxSize)
}

// Load reads the snapshots of a file, of which there is at least one.
func Load(path string) ([]*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	snapshots, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, s := range snapshots {
		s.file = path
	}
	return snapshots, nil
}

// Read reads what one call of [Write] wrote, and nothing after it.
func Read(r io.Reader) ([]*Snapshot, error) {
	format, body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	var entries []entry[content]
	d := values.Decoder{Data: body, Borrow: true}
	if format == 1 {
		entries = readFormat1(&d)
	} else {
		d.Read(bodyPlan(), values.Pointer(&entries))
	}
	if !d.Done() || len(entries) == 0 {
		return nil, corrupt(errors.New("its contents cannot be read"))
	}
	snapshots := make([]*Snapshot, len(entries))
	for i, e := range entries {
		counts, err := e.Content.check()
		if err != nil {
			return nil, corrupt(err)
		}
		snapshots[i] = &Snapshot{Name: e.Name, Labels: e.Labels, content: e.Content, counts: counts}
	}
	return snapshots, nil
}

const useAnother = "use another copy, or an earlier snapshot"

func corrupt(reason error) error { return fmt.Errorf("%w: %w; %s", ErrCorrupt, reason, useAnother) }

func readBody(r io.Reader) (uint32, []byte, error) {
	header, err := io.ReadAll(io.LimitReader(r, int64(headerSize)))
	switch n := min(len(header), len(magic)); {
	case err != nil:
		return 0, nil, err
	case string(header[:n]) != magic[:n]:
		return 0, nil, fmt.Errorf("%w; give a file that --save or package snapshot wrote", ErrNotSnapshot)
	case len(header) < headerSize:
		return 0, nil, fmt.Errorf("%w: it has only %d bytes; %s", ErrTruncated, len(header), useAnother)
	}
	header = header[len(magic):]
	format, size, sum := binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint64(header[4:]), binary.LittleEndian.Uint32(header[12:])
	switch {
	case format > version:
		return 0, nil, fmt.Errorf("%w of Facet: its format is %d, and this version reads up to %d; upgrade Facet", ErrNewer, format, version)
	case format == 0:
		return 0, nil, corrupt(errors.New("it has no version"))
	case size > MaxSize:
		return 0, nil, tooLarge(size)
	}
	// The size is not trusted with much memory until the bytes have arrived.
	body := bytes.NewBuffer(make([]byte, 0, min(size, 64<<20)+bytes.MinRead))
	if n, err := io.CopyN(body, r, int64(size)); errors.Is(err, io.EOF) {
		return 0, nil, fmt.Errorf("%w: %d bytes are missing; %s", ErrTruncated, int64(size)-n, useAnother)
	} else if err != nil {
		return 0, nil, err
	}
	if crc32.ChecksumIEEE(body.Bytes()) != sum {
		return 0, nil, corrupt(errors.New("its checksum does not match"))
	}
	return format, body.Bytes(), nil
}

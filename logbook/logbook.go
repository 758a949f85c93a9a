// Package logbook keeps the latest records of a logger, for a tool that shows
// them and may start after they were logged. A launcher's logger has a book, so a
// Gem gets it with Of(ctx.Logger()).
package logbook

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
)

// Capacity is how many records a book holds.
const Capacity = 1000

// A Record is one entry of the log.
type Record struct {
	Time   time.Time `json:"time"`
	Level  string    `json:"level"`
	Text   string    `json:"text"`
	Detail string    `json:"detail,omitempty"` // the attributes
}

// A Book holds the latest records. Any goroutine may use it.
type Book struct {
	mu      sync.Mutex
	records [Capacity]Record
	count   int
	grown   chan struct{}
}

// Wrap returns a logger that passes its records on, and keeps them in a new book.
func Wrap(l *slog.Logger) *slog.Logger {
	return slog.New(handler{Handler: l.Handler(), book: new(Book)})
}

// Of returns the book of a logger that comes from [Wrap]. Any other logger has
// one that stays empty.
func Of(l *slog.Logger) *Book {
	if h, ok := l.Handler().(handler); ok {
		return h.book
	}
	return new(Book)
}

// Since returns the records that follow the first n, as far as they are still
// held, the n to ask with next, and a channel that closes when there are more.
func (b *Book) Since(n int) (records []Record, next int, grown <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := max(n, b.count-Capacity); i < b.count; i++ {
		records = append(records, b.records[i%Capacity])
	}
	if b.grown == nil {
		b.grown = make(chan struct{})
	}
	return records, b.count, b.grown
}

func (b *Book) add(r Record) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.records[b.count%Capacity] = r
	b.count++
	if b.grown != nil {
		close(b.grown)
		b.grown = nil
	}
}

type handler struct {
	slog.Handler
	book  *Book
	attrs []slog.Attr
}

func (h handler) Handle(ctx context.Context, r slog.Record) error {
	var detail []string
	for _, a := range h.attrs {
		detail = append(detail, a.String())
	}
	for a := range r.Attrs {
		detail = append(detail, a.Key+"="+a.Value.Resolve().String())
	}
	h.book.add(Record{Time: r.Time, Level: r.Level.String(), Text: r.Message, Detail: strings.Join(detail, " ")})
	return h.Handler.Handle(ctx, r)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.book, slices.Concat(h.attrs, attrs)}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.book, h.attrs}
}

package entity

const (
	pageBits = 8
	pageSize = 1 << pageBits
)

// A pool hands out numbered items whose addresses never change. Number 0 is
// never used, so it can mean none.
type pool[T any] struct {
	pages []*[pageSize]T
	free  []uint32
	last  uint32 // the highest number handed out
}

func (p *pool[T]) at(i uint32) *T {
	return &p.pages[i>>pageBits][i%pageSize]
}

// take returns an item as its last user left it.
func (p *pool[T]) take() (uint32, *T) {
	if n := len(p.free); n > 0 {
		i := p.free[n-1]
		p.free = p.free[:n-1]
		return i, p.at(i)
	}
	i := p.extend()
	return i, p.at(i)
}

// extend returns the number of a zero item that has never been used.
func (p *pool[T]) extend() uint32 {
	p.reach(p.last + 1)
	return p.last
}

// reach makes sure that there is an item with the given number.
func (p *pool[T]) reach(i uint32) {
	for int(i>>pageBits) >= len(p.pages) {
		p.pages = append(p.pages, new([pageSize]T))
	}
	p.last = max(p.last, i)
}

func (p *pool[T]) give(i uint32) { p.free = append(p.free, i) }

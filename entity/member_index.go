package entity

// A memberIndex finds the members of one bus by their keys. Most are a component at
// the zero address, as all on a [WorldBus] are. An entity has few of those, so they
// are listed by its index, which costs a fraction of a map.
type memberIndex[K comparable] struct {
	byEntity []*[pageSize]*member[K]
	others   map[memberKey[K]]*member[K]
}

// list returns the head of the list that a key belongs in, or nil if it is for the map.
func (x *memberIndex[K]) list(key memberKey[K]) **member[K] {
	var zero K
	if key.entity == 0 || key.address != zero {
		return nil
	}
	page := int(key.entity.index() >> pageBits)
	for len(x.byEntity) <= page {
		x.byEntity = append(x.byEntity, nil)
	}
	if x.byEntity[page] == nil {
		x.byEntity[page] = new([pageSize]*member[K])
	}
	return &x.byEntity[page][key.entity.index()%pageSize]
}

func (x *memberIndex[K]) find(key memberKey[K]) *member[K] {
	head := x.list(key)
	if head == nil {
		return x.others[key]
	}
	m := *head
	for m != nil && m.key != key {
		m = m.sibling
	}
	return m
}

func (x *memberIndex[K]) put(m *member[K]) {
	if head := x.list(m.key); head != nil {
		m.sibling, *head = *head, m
		return
	}
	if x.others == nil {
		x.others = map[memberKey[K]]*member[K]{}
	}
	x.others[m.key] = m
}

func (x *memberIndex[K]) drop(m *member[K]) {
	link := x.list(m.key)
	if link == nil {
		delete(x.others, m.key)
		return
	}
	for *link != m {
		link = &(*link).sibling
	}
	*link = m.sibling
}

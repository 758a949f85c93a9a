// Package peers compares Facet with Ark, an archetype ECS for Go. It is a module of
// its own, so that the engine does not depend on Ark.
//
// Each benchmark gives both the same work, in turns, and checks what each did. It
// reports the fastest pass of each, and Facet's time over Ark's:
//
//	go -C bench/peers test -bench . -benchtime 300ms
package peers

package multiplayer

import "github.com/facet-engine/facet/entity"

// KeyOf returns what names an RPC in a message.
func KeyOf[T any](r RPC[T]) uint32 { return r.key }

// Unconfirmed returns the number of inputs that a client would run again.
func Unconfirmed(w *entity.World) int { return int(nodeOf(w).client.unconfirmed()) }

// Correct does what a client does when a prediction was wrong.
func Correct(w *entity.World) { nodeOf(w).client.mirror.Correct(nodeOf(w).client.replay) }

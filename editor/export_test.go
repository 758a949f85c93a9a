package editor

import "math/rand/v2"

// Seed makes the aliases and ids of d's later edits repeat.
func (d *Document) Seed(seed uint64) { d.level.random = rand.New(rand.NewPCG(seed, 0)) }

// Kill lets go of the recovery file as the end of the process would, and nothing else.
func (d *Document) Kill() { d.journal.close() }

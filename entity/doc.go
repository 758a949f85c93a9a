// Package entity provides worlds of entities, the components that they hold,
// and the buses that components talk over.
//
// # By task
//
//   - Define a component: [Define], or [DefineData] for plain data.
//   - Make a world: [NewWorld]. Reach it from another goroutine: [World.Handle].
//   - Spawn one entity: [World.Spawn]. Spawn many alike: [NewTemplate].
//   - Switch or destroy one: the methods of [Entity]. Change it: [TypeOf.Add], [TypeOf.Remove].
//   - Do so to many: [Template.SpawnMany], [TypeOf.AddAll], and a query's DestroyAll.
//   - Find a component: [TypeOf.Get]. Work on many: [NewQuery2] and its kin;
//     on all cores, [Query1.Parallel].
//   - Talk to an entity: [NewBus]. To the whole world: [NewWorldBus]. By any
//     key: [NewKeyedBus]. Later, or from another goroutine: [Post].
//   - Hear of entities that come and go: [LifecycleBus], [WorldLifecycleBus].
//   - Run singletons: [World.StartSystems]. Share one with other worlds: [NewShared].
//   - Go back in time: [World.Checkpoint], [World.Rewind]. Compare: [World.Hash], [Differences].
//   - Save what is not a component: [DefineSection]. Leave something out: [TransientType].
//   - Tie work to a component's life: [Context.OnEnd], [Context.Go].
//
// # The lifecycle
//
// An entity starts [Constructed]. [Entity.Init] checks its components'
// services, sorts the components so that each follows those it needs, and
// calls each one's Init, once. [Entity.Activate] calls each Activate in that
// order and [Entity.Deactivate] each Deactivate in reverse, any number of
// times. Components can be added and removed at any time. A component's address
// never changes.
//
// Init and Activate get a [Context], which owns the component's connections,
// timers and goroutines, and ends them when the component is removed or
// deactivated.
//
// # Goroutines
//
// Types, templates and buses are immutable declarations, so they can be
// package variables. All state is in a [World], which belongs to one goroutine
// at a time, along with its entities, contexts and queries.
package entity

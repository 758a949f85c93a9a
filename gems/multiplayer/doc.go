// Package multiplayer is the Multiplayer Gem. The same components run alone, on a host
// and on a dedicated server. A tag says which fields the clients are sent, and a method
// takes a player's input:
//
//	type Pilot struct {
//		Health float64 `facet:"state" net:"all"`
//		Ammo   int     `facet:"state" net:"owner,predict"`
//	}
//
//	func (p *Pilot) ProcessInput(in input.Frame, dt float64) { ... }
//
// The rules run on the server. A client shows the server's entities, and runs only
// ProcessInput of its player's own, ahead of the server's answer.
//
// # By task
//
//   - Give each player an entity: [PlayerStart], or [Give].
//   - Tell whose an entity is: [IsLocal], [OwnerOf], [RoleOf]. List players: [Players], [PlayerBus].
//   - Send a message: [NewRPC].
//   - Judge a shot by what the shooter saw: [Rewind].
//   - Limit who sees what: [Replication], [InterestBus].
//   - Go online: [Host], [Join], [Leave], [StatusBus]. Admit players: [JoinBus], [Kick].
//   - Bring another transport: [Accept], [Connect].
//   - Test a server and its clients: package gemtest/nettest.
package multiplayer

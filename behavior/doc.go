// Package behavior is what a component written in another language may do. The
// host of C Gems and the Lua Gem are bindings of it: they translate values, and
// leave the rules here. Go code needs it only to write such a binding, or to use
// a bus that C or Lua declares.
//
// # By task
//
//   - Define a component type: [Define]. Keep state of any shape in it: [Stored].
//   - Find a bus: [Find], [Buses]. Declare one: [Declare], [NewBus].
//   - Use it: [Scope.Send], [Scope.Connect]. Let other languages handle a Go
//     interface: [WithProxy].
//   - Run later: [Scope.Tick], [Scope.After], [Scope.Every].
//   - Read and write properties: [Scope.Get], [Scope.Set].
//   - Make and find entities: [Scope.Spawn], [Scope.Create], [Scope.Query].
//   - Change one: [Scope.Change].
//   - Reach the application: [Scope.Asset], [Setting].
//
// # Values
//
// A value is an any that holds nil, a bool, an int64, a uint64, a float64, a string,
// a []byte, a time.Duration, an entity.ID, one of geom's Vec2, Vec3, Quat, Color
// and Transform, a list as an []any, or a [Table]. A [Type] converts between those
// and a Go type.
//
// # Size
//
// Finding a bus reads its handler's methods by reflection, so a program that can
// reach [Find] keeps every exported method of the types that it uses. Importing
// the package, or calling [WithProxy], costs nothing of the kind.
package behavior

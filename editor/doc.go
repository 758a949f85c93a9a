// Package editor is the authoring model: it opens a level or a prefab in an
// application of kind gem.Editor, edits it, plays it and saves it. It needs no
// browser.
//
// # By task
//
//   - Open, save and close: [Open], [Create], [Document.Save], [Document.Close].
//   - Get back unsaved work after a crash: [Document.Recovery], [Resume].
//   - Follow other programs: [Document.Reload], [Document.Refresh].
//   - Read: [Document.Entities], [Document.Components], [Document.Missing],
//     [Document.Draw].
//   - Find problems: [Checker].
//   - Edit entities: [Document.CreateEntity], [Document.Rename],
//     [Document.Duplicate], [Document.Reparent], [Document.SetPose],
//     [Document.SetStart], [Document.Delete].
//   - Copy entities, also to another document: [Document.Copy], [Document.Paste].
//   - Edit components: [Document.Menu], [Document.AddComponent],
//     [Document.SetProperty], [Document.SetEnabled], [Document.RemoveComponent].
//   - Use prefabs: [Document.Place], [Document.MakePrefab], [Document.Overrides],
//     [Document.Revert], [Document.Push], [Document.Detach], [Document.Enter].
//   - Undo: [Document.Undo], [Document.Redo], [Document.Batch].
//   - Play: [Document.Play].
//
// # Edits
//
// Each edit is one undo step, with all that follows from it, and returns the
// [Change] that it made. An edit that returns an error has changed nothing. Its
// cost depends on what it touches, not on the size of the level. An edit of an
// entity within an instance is stored as an override of that instance.
//
// An entity is never invalid. A component that lacks a service, or conflicts
// with another, is [Pending]: it keeps its data, and is [Live] again as soon as
// it can be. Of two pending rivals, the one added first wins.
//
// # Edit mode
//
// Each entity is active in the application's main world, whatever its [Start].
// Its live editor components run there. A standard component does not, except
// for the hooks debugdraw.EditActivator and debugdraw.EditDrawer. An edit of an
// entity starts its components afresh. One that fails or panics is left out,
// with the cause in [Component.Problems].
//
// A document belongs to the goroutine of its application's main world.
package editor

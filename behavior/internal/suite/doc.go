// Package suite holds one set of tests that components in Go, C and Lua must all pass.
//
// Each language has the same small components, written as its users would write them:
// Go's in go_test.go, the others in testdata. They act when the test pokes them, and
// report what they see on a bus.
package suite

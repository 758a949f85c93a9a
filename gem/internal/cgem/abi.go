// Package cgem is the host's side of include/facet.h: a binding of package behavior.
// It knows nothing of how C is called: package cabi supplies a [Bridge] for libraries,
// and package linked one for code inside the executable.
//
// Addresses from C stay uintptrs until they are read, so that a bad one never
// meets the garbage collector. Every Go address that C may keep is pinned.
package cgem

import "structs"

// This file mirrors facet.h, and a test compares the two.

const (
	abiVersion = 2
	abiMagic   = 0x46434554
)

type status int32

const (
	statusOK status = iota
	statusFailed
	statusInvalid
	statusNotFound
	statusNoHandler
	statusEnded
	statusWrongThread
	statusUnhandled
)

type kind uint32

const (
	kindNone kind = iota
	kindBool
	kindInt
	kindUint
	kindFloat
	kindString
	kindDuration
	kindVec2
	kindVec3
	kindQuat
	kindColor
	kindEntity
	kindAsset
	kindTransform
	kindList
	kindBytes
	kindTable
	kindAny
)

const (
	timerAfter = iota
	timerEvery
	timerResume
	timerCancel
)

const (
	fieldState      = 1
	moduleSingleton = 1
	singleHandler   = 1
	openResults     = 8
	defaultOrder    = -1 << 31
)

// The environment's functions, in order.
const (
	opLog = iota
	opPrint
	opSetting
	opAllocate
	opRelease
	opFail
	opError
	opSetGuard
	opSend
	opConnect
	opDisconnect
	opTick
	opTimer
	opRandom
	opDestroy
	opRemaining
	opGet
	opSet
	opSpawn
	opDespawn
	opQuery
	opHas
	opChange
	opAsset

	// Functions is how many the environment has.
	Functions
)

type cValue struct {
	_    structs.HostLayout
	kind kind
	_    uint32
	as   [8]uint64
}

type cEntry struct {
	_          structs.HostLayout
	key, value cValue
}

type cSignature struct {
	_                   structs.HostLayout
	name, args, results uintptr
}

type cBus struct {
	_                      structs.HostLayout
	name                   uintptr
	address                kind
	flags                  uint32
	messages, messageCount uintptr
}

type cPart struct {
	_                            structs.HostLayout
	typeName, values, valueCount uintptr
}

type cSpawn struct {
	_                structs.HostLayout
	prefab, name     uintptr
	parent           uint64
	position, pose   uintptr
	parts, partCount uintptr
}

type cEntities struct {
	_            structs.HostLayout
	items, count uintptr
}

type cMessage struct {
	_                    structs.HostLayout
	bus, method          uintptr
	address              cValue
	args, argCount       uintptr
	results, resultCount uintptr
	handled              uintptr
}

type cContext struct {
	_                            structs.HostLayout
	env                          uintptr
	handle, world, entity, frame uint64
	now, delta                   float64
	restoring, _                 uint32
}

type cField struct {
	_                   structs.HostLayout
	name, doc           uintptr
	kind                kind
	flags               uint32
	offset, size, count uintptr
	min, max            float64
	choices             uintptr
}

type cComponent struct {
	_                                                 structs.HostLayout
	name, uuid, category, description                 uintptr
	kind, version                                     uint32
	provided, required, dependent, incompatible, tags uintptr
	size, defaults, fields, fieldCount                uintptr
	init, activate, deactivate, destroy               uintptr
	timer, load                                       uintptr // since version 2
}

type cEnvironment struct {
	_                structs.HostLayout
	size, version    uint32
	context, project uintptr
	application, _   uint32
	functions        [Functions]uintptr
}

type cModule struct {
	_                structs.HostLayout
	components, data uintptr
	flags, _         uint32
	buses            uintptr // since version 2
}

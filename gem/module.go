// Package gem declares and loads modules, the code of Gems.
//
// A Gem's package declares its module in a variable named Gem:
//
//	var Gem = gem.Declare("Combat", func() *gem.Module {
//		return &gem.Module{Components: []entity.Type{HealthType}}
//	})
//
// Whether it is then linked into the executable, built as a Go plugin, or
// written in C, a [Manager] calls the same four entry points in this order:
// InitializeDynamicModule, CreateModuleClass, and at the end DestroyModuleClass
// and UninitializeDynamicModule. Package app does that for a whole project.
package gem

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/problem"
)

// A Module is what a Gem gives to the application.
type Module struct {
	// Components lists the types to register, so that prefabs and the editor
	// can name them.
	Components []entity.Type
	// SystemComponents lists the system components to run, which are
	// registered too. One that another module defines is run only once.
	SystemComponents []entity.Type
	// Buses lists the buses that other languages and tools may use by name; see
	// [entity.Registry.Bus]. Those of the engine are always offered, and a launcher
	// adds the exported ones of the module's package.
	Buses []entity.AnyBus
	// CheckComponent, if set, is called by facet check with each component of each
	// prefab, from several goroutines. It reports a file that the component names
	// and cannot use. One that is missing has been reported already.
	CheckComponent func(assets fs.FS, c entity.Component) error
	// Singleton refuses a second Module in the process while this one exists.
	Singleton bool
	// Destroy, if set, is called by DestroyModuleClass.
	Destroy func()
	// Check, if set, is called once by facet check, for the Gem's own files.
	Check func(Host) problem.List
	// Definitions, if set, is called by facet definitions, with a world that has the
	// types and buses of all modules. It describes those to another language's tools.
	Definitions func(*entity.World) []DefinitionFile
}

// A DefinitionFile is one that facet definitions writes.
type DefinitionFile struct {
	// Name is a slash-separated path inside the project's folder.
	Name string
	Text string
	// Keep leaves a file that exists as it is, since its user may have edited it.
	Keep bool
	// Advice is printed if it is kept, and differs.
	Advice string
}

// ErrSingleton reports a second instance of a [Module] that allows only one.
var ErrSingleton = errors.New("it is a singleton and already has an instance; use that one, or destroy it first")

// EntryPoints are the four calls by which every module is loaded and unloaded.
// A manager makes them on its main world's goroutine.
type EntryPoints struct {
	// InitializeDynamicModule comes first, once. If it fails, no other is called.
	InitializeDynamicModule func(*Environment) error
	// CreateModuleClass makes a Module. It can be called more than once.
	CreateModuleClass func() (*Module, error)
	// DestroyModuleClass is called once for each Module made.
	DestroyModuleClass func(*Module)
	// UninitializeDynamicModule comes last, once.
	UninitializeDynamicModule func()
}

// A Declaration is a module written in Go.
type Declaration struct {
	Name string
	EntryPoints
}

// An Option adds to a [Declaration].
type Option struct {
	apply func(*EntryPoints)
}

// OnInitialize has InitializeDynamicModule call f. An error fails the load.
func OnInitialize(f func(*Environment) error) Option {
	return Option{func(e *EntryPoints) { e.InitializeDynamicModule = f }}
}

// OnUninitialize has UninitializeDynamicModule call f.
func OnUninitialize(f func()) Option {
	return Option{func(e *EntryPoints) { e.UninitializeDynamicModule = f }}
}

// Declare writes the entry points of a module that create makes. It is O3DE's
// AZ_DECLARE_MODULE_CLASS. Nothing runs until the module is loaded.
func Declare(name string, create func() *Module, options ...Option) Declaration {
	class := &moduleClass{create: create}
	d := Declaration{Name: name, EntryPoints: EntryPoints{
		InitializeDynamicModule:   func(*Environment) error { return nil },
		CreateModuleClass:         class.instantiate,
		DestroyModuleClass:        class.destroy,
		UninitializeDynamicModule: func() {},
	}}
	for _, o := range options {
		o.apply(&d.EntryPoints)
	}
	return d
}

// Source returns the module as one that is linked into the executable.
func (d Declaration) Source() Source {
	return Source{Name: d.Name, Static: &d.EntryPoints}
}

// WithBuses returns the declaration with more buses in each Module, as
// [entity.Fallback] makes them. A launcher calls it with the package's exported ones.
func (d Declaration) WithBuses(buses ...entity.AnyBus) Declaration {
	if create := d.CreateModuleClass; create != nil {
		d.CreateModuleClass = func() (*Module, error) {
			m, err := create()
			for i := 0; m != nil && i < len(buses); i++ {
				m.Buses = append(slices.Clip(m.Buses), entity.Fallback(buses[i]))
			}
			return m, err
		}
	}
	return d
}

// A moduleClass sees every instance in the process, whichever manager asks.
type moduleClass struct {
	create func() *Module

	mu        sync.Mutex
	singleton *Module
}

func (c *moduleClass) instantiate() (*Module, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.singleton != nil {
		return nil, ErrSingleton
	}
	m := c.create()
	if m != nil && m.Singleton {
		c.singleton = m
	}
	return m, nil
}

func (c *moduleClass) destroy(m *Module) {
	c.mu.Lock()
	if c.singleton == m {
		c.singleton = nil
	}
	c.mu.Unlock()
	if m.Destroy != nil {
		m.Destroy()
	}
}

func (e *EntryPoints) check() error {
	for _, entry := range []struct {
		name    string
		missing bool
	}{
		{"InitializeDynamicModule", e.InitializeDynamicModule == nil},
		{"CreateModuleClass", e.CreateModuleClass == nil},
		{"DestroyModuleClass", e.DestroyModuleClass == nil},
		{"UninitializeDynamicModule", e.UninitializeDynamicModule == nil},
	} {
		if entry.missing {
			return fmt.Errorf("%w: it has no %s; declare it with gem.Declare, or in C with FACET_DECLARE_MODULE_CLASS", ErrNotAGem, entry.name)
		}
	}
	return nil
}

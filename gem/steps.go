package gem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facet-engine/facet/entity"
)

// A Step is a stage of loading a module.
type Step uint8

// The steps, in order.
const (
	StepOpen     Step = iota + 1 // open the library and call InitializeDynamicModule
	StepCreate                   // call CreateModuleClass
	StepRegister                 // register the component types
	StepActivate                 // start the system components
)

func (s Step) String() string {
	return [...]string{"none", "open", "create", "register", "activate", "invalid"}[min(s, StepActivate+1)]
}

// A module is the state of one loaded module.
type module struct {
	Info
	manager    *Manager
	library    *Library
	endContext func()
	registered []entity.Type
	withdraw   func()    // its buses
	extras     []*Module // from Handle.NewModule
}

// fail says which module an error is about.
func (mod *module) fail(err error) error {
	switch {
	case err == nil:
		return nil
	case mod.Source.Path != "":
		return fmt.Errorf("%s: module %s: %w", mod.Source.Path, mod.Source.Name, err)
	default:
		return fmt.Errorf("module %s: %w", mod.Source.Name, err)
	}
}

// call runs a module's own code, and turns a panic into an error.
func (mod *module) call(name string, f func() error) (err error) {
	mod.manager.world.Logger().Debug(name, "module", mod.Source.Name)
	if panicked := entity.Catch(func() { err = f() }); panicked != nil {
		return fmt.Errorf("%s: %w; correct the Gem's code", name, panicked)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// advance takes one of the steps before StepActivate. A failure leaves nothing of it.
func (mod *module) advance(step Step) (err error) {
	switch step {
	case StepOpen:
		return mod.open()
	case StepCreate:
		mod.Module, err = mod.create()
		return err
	default:
		return mod.register()
	}
}

func (mod *module) open() (err error) {
	m := mod.manager
	if mod.Source.Path != "" {
		m.world.Logger().Debug("opening library", "module", mod.Source.Name, "path", mod.Source.Path)
	}
	if mod.library, err = mod.Source.open(m.options.Loaders); err != nil {
		return err
	}
	env := &Environment{Host: m.options.Host, Logger: m.world.Logger().With("module", mod.Source.Name)}
	env.Context, mod.endContext = m.world.NewContext()
	if err = mod.library.check(); err == nil {
		err = mod.call("InitializeDynamicModule", func() error { return mod.library.InitializeDynamicModule(env) })
	}
	if err != nil {
		mod.endContext()
		return errors.Join(err, mod.closeLibrary())
	}
	m.modules = append(m.modules, mod)
	return nil
}

func (mod *module) create() (created *Module, err error) {
	if mod.Module != nil && mod.Module.Singleton {
		return nil, ErrSingleton
	}
	err = mod.call("CreateModuleClass", func() error {
		if created, err = mod.library.CreateModuleClass(); created == nil && err == nil {
			return errors.New("it returned nil; return a module, even an empty one")
		}
		return err
	})
	return created, err
}

func (mod *module) register() error {
	world := mod.manager.world
	registry := world.Registry()
	world.Logger().Debug("registering component types", "module", mod.Source.Name)
	types := slices.Clone(mod.Module.Components)
	for _, t := range mod.Module.SystemComponents {
		if t == nil || registry.Gem(t) == "" {
			types = append(types, t)
		}
	}
	// Another module of the same Gem may have registered some, and keeps them.
	types = slices.DeleteFunc(types, func(t entity.Type) bool { return registry.Gem(t) == mod.Source.gem() })
	withdraw, err := registry.OfferBuses(mod.Source.gem(), mod.Module.Buses...)
	if err != nil {
		return err
	}
	mod.withdraw = withdraw
	if err := registry.Register(mod.Source.gem(), types...); err != nil {
		withdraw()
		return err
	}
	mod.registered, mod.Systems = types, slices.Clone(mod.Module.SystemComponents)
	for _, t := range types {
		if mod.manager.selects(t) && !slices.Contains(mod.Systems, t) {
			mod.Systems = append(mod.Systems, t)
		}
	}
	return nil
}

func (m *Manager) selects(t entity.Type) bool {
	d := t.Descriptor()
	return (d.Kind == entity.System || d.Kind == entity.WorldSystem) && slices.ContainsFunc(d.Tags, func(tag string) bool {
		return slices.ContainsFunc(m.options.SystemTags, func(wanted string) bool { return strings.EqualFold(tag, wanted) })
	})
}

// undo takes back the latest step, which is not StepActivate. It finishes even
// if the module's code fails.
func (mod *module) undo() (err error) {
	m := mod.manager
	switch mod.Step {
	case StepRegister:
		mod.withdraw()
		m.world.Registry().Unregister(mod.registered...)
		mod.registered, mod.Systems = nil, nil
	case StepCreate:
		for _, extra := range slices.Backward(mod.extras) {
			err = errors.Join(err, mod.destroy(extra))
		}
		err = errors.Join(err, mod.destroy(mod.Module))
		mod.extras, mod.Module = nil, nil
	default:
		mod.endContext()
		err = mod.call("UninitializeDynamicModule", func() error {
			mod.library.UninitializeDynamicModule()
			return nil
		})
		err = errors.Join(err, mod.closeLibrary())
		mod.Handles = 0
		m.modules = slices.DeleteFunc(m.modules, func(other *module) bool { return other == mod })
	}
	mod.Step--
	return mod.fail(err)
}

func (mod *module) destroy(created *Module) error {
	return mod.call("DestroyModuleClass", func() error {
		mod.library.DestroyModuleClass(created)
		return nil
	})
}

func (mod *module) closeLibrary() error {
	library := mod.library
	mod.library = nil
	if library.Close == nil {
		return nil
	}
	return library.Close()
}

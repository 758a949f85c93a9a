package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
)

// overridesFile, in the user's data, holds only the actions that the player has
// changed, so that the others follow a new version of the game.
const overridesFile = "bindings.json"

type overrides struct {
	controls map[Action][]string
	damaged  bool // the file has something that saving it again would lose
}

// Bindings returns the action's controls, as input.json names them.
func (a Action) Bindings(w *entity.World) (controls []string) {
	if p, found := a.find(w); found != nil {
		for _, b := range p.bindings[found.index] {
			controls = append(controls, b.text)
		}
	}
	return controls
}

// Rebind replaces the action's controls, and keeps them in the user's data for
// later runs. If only keeping them fails, they hold for this run all the same.
func (a Action) Rebind(w *entity.World, controls ...string) error {
	p, found := a.find(w)
	if found == nil {
		return w.Handle().Err()
	}
	if _, err := p.table.parseFor(found, controls); err != nil {
		return fmt.Errorf("the action %q: %w", a, err)
	}
	if p.overrides.controls == nil {
		p.overrides.controls = map[Action][]string{}
	}
	p.overrides.controls[a] = append([]string{}, controls...)
	return p.saveOverrides()
}

// RebindKey puts a key in place of the first of the action's controls on the same
// device, and leaves the others. It is [Action.Rebind] for what [NextKey] gives.
func (a Action) RebindKey(w *entity.World, key Key) error {
	controls := a.Bindings(w)
	for i, control := range controls {
		if onGamepad(control) == onGamepad(string(key)) {
			controls[i] = string(key)
			return a.Rebind(w, controls...)
		}
	}
	return a.Rebind(w, append(controls, string(key))...)
}

func onGamepad(control string) bool {
	return strings.HasPrefix(control, "Pad") || strings.HasPrefix(control, string(LeftStick)) || strings.HasPrefix(control, string(RightStick))
}

// ResetBindings gives every action the controls of input.json again.
func ResetBindings(w *entity.World) error {
	p := playerOf(w)
	if p == nil {
		return ErrNotEnabled
	}
	p.overrides.controls = map[Action][]string{}
	return p.saveOverrides()
}

// parseFor reads controls that must be of the action's kind.
func (t *table) parseFor(a *action, texts []string) ([]binding, error) {
	bindings, err := t.controls.parseAll(texts)
	if len(bindings) > 0 && bindings[0].isDirection != a.isDirection() {
		return nil, fmt.Errorf("it takes %s, and %s is %s", kind(a.isDirection()), bindings[0].text, kind(!a.isDirection()))
	}
	return bindings, err
}

// bind works out each action's controls. An override that does not fit is passed over.
func (p *player) bind() (unfit error) {
	p.bindings = p.bindings[:0]
	for _, a := range p.table.actions {
		bindings := a.defaults
		if texts, ok := p.overrides.controls[a.name]; ok {
			if own, err := p.table.parseFor(a, texts); err == nil {
				bindings = own
			} else {
				unfit = errors.Join(unfit, fmt.Errorf("the action %q: %w", a.name, err))
			}
		}
		p.bindings = append(p.bindings, bindings)
	}
	p.notice(devicesOf.Get(p.world), Event{})
	return unfit
}

// loadOverrides only warns, since a player whose game does not start cannot mend its controls.
func (p *player) loadOverrides() {
	store := gem.HostOf(p.world).UserData
	data, err := store.Read(overridesFile)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimPrefix(string(data), byteOrderMark)), &p.overrides.controls)
	}
	if err != nil {
		p.overrides.controls = nil
	}
	if err = errors.Join(err, p.bind()); err != nil {
		p.overrides.damaged = true
		p.world.Logger().Warn("the game's own controls stand in for the player's that cannot be used", "file", store.Locate(overridesFile), "error", err)
	}
}

func (p *player) saveOverrides() error {
	_ = p.bind() // loadOverrides has warned of those that do not fit
	store := gem.HostOf(p.world).UserData
	if p.overrides.damaged {
		if _, err := store.Backup(overridesFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		p.overrides.damaged = false
	}
	data, err := json.MarshalIndent(p.overrides.controls, "", "    ")
	if err != nil {
		return err
	}
	return store.Write(overridesFile, append(data, '\n'))
}

package project

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEditsKeepTheLoadOrderOfOtherGems(t *testing.T) {
	const gems = "Weather 1; Arctic 1; Music 1; Band 1 Weather; Choir 1 Arctic; Dance 1 Arctic"
	for _, c := range []struct{ listed, edit, want, swapped string }{
		{"Weather Arctic", "+Music", "Weather1 Arctic1 Music1", ""},
		{"Weather Music Arctic", "-Music", "Weather1 Arctic1", ""},
		{"Weather Arctic", "+Weather>=1", "Weather1 Arctic1", ""},
		{"Arctic Weather", "+Music", "Arctic1 Music1 Weather1", ""},
		{"Music Weather", "+Band", "Music1 Weather1 Band1", ""},
		{"Choir Weather Arctic", "-Choir", "Arctic1 Weather1", ""},
		{"Choir Weather Dance", "-Choir", "Weather1 Arctic1 Dance1", "Weather Arctic"},
	} {
		p := sketch(t, c.listed, strings.Split(gems, ";")...)
		before, _ := p.Resolve()
		edit := p.Disable
		if c.edit[0] == '+' {
			edit = func(name string) error { return p.Enable(name, false) }
		}
		if err := edit(c.edit[1:]); err != nil {
			t.Fatal(err)
		}
		after, _ := p.Resolve()
		first, second, _ := Swapped(before, after)
		if got, swapped := describe(after), strings.TrimSpace(first+" "+second); got != c.want || swapped != c.swapped {
			t.Errorf("%+v: got %q, with %q swapped", c, got, swapped)
		}
	}
}

func TestEnablingNeverReordersAProjectsGems(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		var gems []string
		names := random.Perm(8)
		for i, name := range names {
			text := fmt.Sprintf("G%d 1", name)
			for _, earlier := range names[:i] {
				if random.IntN(4) == 0 {
					text += fmt.Sprint(" G", earlier)
				}
			}
			gems = append(gems, text)
		}
		p := sketch(t, "", gems...)
		var old []string
		for _, name := range random.Perm(8) {
			if err := p.Enable(fmt.Sprint("G", name), false); err != nil {
				t.Fatal(err)
			}
			after, _ := p.Resolve()
			now := strings.Fields(describe(after))
			if kept := slices.DeleteFunc(slices.Clone(now), func(g string) bool { return !slices.Contains(old, g) }); !slices.Equal(kept, old) {
				t.Fatalf("among %q, enabling G%d turned %v into %v", gems, name, old, now)
			}
			old = now
		}
	}
}

func TestARangeInTwoEntriesIsOneRequirement(t *testing.T) {
	for wanted, want := range map[string]string{"?A>=1 ?A<2": "", "A>=3rc1 A<4": "A3rc2"} {
		if gems, _ := sketch(t, wanted, "A 3rc2", "A 5").Resolve(); describe(gems) != want {
			t.Errorf("%s: got %q, want %q", wanted, describe(gems), want)
		}
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facet-engine/facet/internal/atomicfile"
	"github.com/facet-engine/facet/internal/dirlock"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
	"github.com/facet-engine/facet/internal/host/check"
)

// An openPrefab is a file that a command may change.
type openPrefab struct {
	*prefabdoc.Prefab // as it was read
	loader            *prefabdoc.Loader
	document          *jsondoc.Document
	path              string
	data              []byte
}

// edit reads a prefab, and keeps other commands from changing it until this one ends.
func (f *sourceFlags) edit(cmd *cobra.Command, file string) (*openPrefab, error) {
	loader, source, err := f.open(cmd, file)
	if err != nil {
		return nil, err
	}
	unlock, err := dirlock.LockOwner(cmd.Context(), file)
	if err != nil {
		return nil, err
	}
	cobra.OnFinalize(unlock)
	o := &openPrefab{loader: loader, path: file}
	if o.data, err = jsondoc.ReadFile(nil, file, file); err != nil {
		return nil, err
	}
	if o.Prefab, err = loader.LoadBytes(source, o.data); err != nil {
		return nil, err
	}
	o.document, err = jsondoc.ParseDocument(file, o.data, prefabdoc.Syntax())
	return o, err
}

func (o *openPrefab) save() error {
	if data := o.document.Bytes(); !bytes.Equal(data, o.data) {
		atomicfile.RemoveLeftovers(o.path)
		return atomicfile.Write(o.path, data)
	}
	return nil
}

func newPrefabSetCommand() *cobra.Command {
	var (
		sources sourceFlags
		force   bool
	)
	cmd := &cobra.Command{
		Use:   "set FILE POINTER JSON",
		Short: "Change one value of a prefab, and nothing else in the file",
		Long: `Set stores a JSON value at a JSON Pointer; "facet prefab tree FILE --keys" shows
the pointers. One may lead through defaults that the file leaves out. One that leads
into an instance's entities is stored as an override of that instance.

A change that gives the prefab a new problem is refused.`,
		Example: `  facet prefab set Bot.prefab /ContainerEntity/Name '"Scout"'
  facet prefab set Bot.prefab '/Entities/Entity_[1]/Components/TransformComponent/Transform Data/Translate/2' -1.5
  facet prefab set Arena.prefab '/Instances/Instance_[7]/ContainerEntity/IsRuntimeActive' false`,
		// Flags are parsed here, as a negative number would be taken for one.
		DisableFlagParsing: true,
		Args: func(cmd *cobra.Command, args []string) error {
			if err := cmd.Flags().Parse(escapeNegatives(args)); err != nil || cmd.Flags().Changed("help") {
				return err
			}
			return cobra.ExactArgs(3)(cmd, cmd.Flags().Args())
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("help") {
				return cmd.Help()
			}
			args := cmd.Flags().Args()
			o, err := sources.edit(cmd, args[0])
			if err != nil {
				return err
			}
			if err := o.set(args[1], args[2], force); err != nil {
				return fmt.Errorf("%s is unchanged: %w", args[0], err)
			}
			return o.save()
		},
	}
	sources.define(cmd)
	cmd.Flags().BoolVar(&force, "force", false, "save the change even if it gives the prefab a new problem")
	return cmd
}

// escapeNegatives puts a space, which JSON ignores, before each negative number.
func escapeNegatives(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if _, err := strconv.ParseFloat(arg, 64); err == nil && arg[0] == '-' {
			args[i] = " " + arg
		}
	}
	return args
}

func (o *openPrefab) set(pointerText, valueText string, force bool) error {
	pointer, err := jsondoc.ParsePointer(pointerText)
	if err != nil {
		return err
	}
	value, err := jsondoc.Parse("the value", []byte(valueText), jsondoc.Options{})
	if err != nil {
		return fmt.Errorf(`%s is not JSON; a string needs quotes of its own, as in '"text"'`, valueText)
	}
	if err := o.loader.Set(o.Source, o.document, pointer, value); err != nil || force {
		return err
	}
	after, err := o.loader.LoadBytes(o.Source, o.document.Bytes())
	if err != nil {
		return err
	}
	if worse := check.Worsened(o.Prefab, after); worse != "" {
		return fmt.Errorf("it would have a new problem, which --force allows:\n%s", strings.TrimSpace(worse))
	}
	return nil
}

// A listedOverride is an override as the command shows it.
type listedOverride struct {
	Number   int              `json:"number"`
	Instance string           `json:"instance"`
	Op       string           `json:"op"`
	Path     string           `json:"path"`
	Value    any              `json:"value,omitempty"`
	Status   prefabdoc.Status `json:"status"`
	Line     int              `json:"line"`
}

func pointerOf(o prefabdoc.Override) string {
	return jsondoc.Pointer{prefabdoc.InstancesMember, o.Instance}.String() + o.Path()
}

func newPrefabOverridesCommand() *cobra.Command {
	var (
		sources       sourceFlags
		revert        string
		prune, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "overrides FILE",
		Short: "List the overrides of a prefab's instances, revert one, or prune the stale ones",
		Long: `Overrides lists the patches of the file's instances, each with its status:

  applied     it takes effect
  stale       its instance, entity or component no longer exists
  failed      it cannot be applied for another reason
  superseded  a later one has the same path
  ignored     it has no path, or follows a malformed one
  unchecked   it leads into a source that is not found, or a default that is unknown

It knows only the built-in types. facet check also checks those of the project.`,
		Example: `  facet prefab overrides Levels/Arena.prefab
  facet prefab overrides Levels/Arena.prefab --revert 3
  facet prefab overrides Levels/Arena.prefab --prune`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o, err := sources.edit(cmd, args[0])
			if err != nil {
				return err
			}
			reverting := cmd.Flags().Changed("revert")
			if !prune && !reverting {
				return listOverrides(cmd, o.Overrides, asJSON)
			}
			var chosen []prefabdoc.Override
			for i, each := range o.Overrides {
				if prune && each.Status == prefabdoc.Stale || revert == strconv.Itoa(i+1) || revert == pointerOf(each) {
					chosen = append(chosen, each)
				}
			}
			if reverting && chosen == nil {
				return fmt.Errorf("%s has no override %q; give a number or a pointer from the list, which has %d", args[0], revert, len(o.Overrides))
			}
			removed := prefabdoc.Revert(o.document.Root, chosen)
			if err := o.save(); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "removed", check.Count(removed, "override"))
			return err
		},
	}
	sources.define(cmd)
	cmd.Flags().StringVar(&revert, "revert", "", "remove the override with this `number` or pointer")
	cmd.Flags().BoolVar(&prune, "prune", false, "remove the stale overrides")
	cmd.Flags().BoolVar(&asJSON, "json", false, `print {"overrides": [...]}`)
	cmd.MarkFlagsMutuallyExclusive("revert", "prune", "json")
	return cmd
}

func listOverrides(cmd *cobra.Command, overrides []prefabdoc.Override, asJSON bool) error {
	listed := make([]listedOverride, len(overrides))
	var text strings.Builder
	for i, o := range overrides {
		listed[i] = listedOverride{i + 1, o.Instance, o.Entry.Get("op").Text(), o.Path(), nil, o.Status, o.Entry.Position().Line}
		fmt.Fprintf(&text, "%4d  %-10s  %-7s  %s", i+1, o.Status, listed[i].Op, pointerOf(o))
		if value := o.Entry.Get("value"); value != nil {
			listed[i].Value = json.RawMessage(value.String())
			fmt.Fprintf(&text, " = %.80s", value)
		}
		text.WriteByte('\n')
	}
	if asJSON {
		return printJSON(cmd, map[string]any{"overrides": listed})
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text.String())
	return err
}

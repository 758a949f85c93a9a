package watch

import "context"

// Repeat calls build at once, and again after each change to a file that matters
// among the inputs that it has named. It returns nil when ctx ends.
func Repeat(ctx context.Context, matters func(path string) bool, build func(watch func(...Input) error)) error {
	files, err := newWatcher(matters)
	if err != nil {
		return err
	}
	defer files.close()
	for {
		build(files.add)
		select {
		case <-ctx.Done():
			return nil
		case <-files.changed:
		}
	}
}

package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A cJob is one run of the C compiler, which is skipped if it would make the same file.
type cJob struct {
	module      cModule
	command     []string // without the output
	output      string
	inputs      []string
	listsInputs bool     // the compiler says which files it read
	outputLast  bool     // the output is the last argument, with no -o
	context     []string // whatever else the output depends on

	warnings string
}

// A stamp records how a file was made.
type stamp struct {
	Recipe  string
	Inputs  []string
	Content string // of the inputs
}

func (j *cJob) run(ctx context.Context) error {
	recipe, err := j.recipe()
	if err != nil {
		return err
	}
	// The compiler writes beside the stamp, so that a running program keeps its library.
	work := filepath.Join(j.module.dir, filepath.Base(j.output))
	var last stamp
	if text, err := os.ReadFile(work + ".json"); err == nil && json.Unmarshal(text, &last) == nil &&
		last.Recipe == recipe && last.Content == digestFiles(last.Inputs) && isFile(j.output) {
		return nil
	}
	if err := errors.Join(os.MkdirAll(j.module.dir, 0o755), os.RemoveAll(work+".json")); err != nil {
		return err
	}
	began := time.Now()
	inputs, err := j.compile(ctx, work)
	if err != nil {
		return err
	}
	made := stamp{Recipe: recipe, Inputs: inputs, Content: digestFiles(inputs)}
	if slices.ContainsFunc(inputs, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(began) && info.ModTime().Before(time.Now())
	}) {
		return nil // the compiler may have read an earlier version
	}
	text, err := json.Marshal(made)
	if err != nil {
		return err
	}
	return writeIfChanged(work+".json", text)
}

// recipe returns a digest of all but the inputs' content.
func (j *cJob) recipe() (string, error) {
	path, err := exec.LookPath(j.command[0])
	var compiler os.FileInfo
	if err == nil {
		compiler, err = os.Stat(path)
	}
	if err != nil {
		return "", j.module.problem(err, fmt.Sprintf("module %s needs a compiler, and %s was not found", j.module.Name, j.command[0]),
			"install GCC or Clang, or name a compiler in CC and CXX")
	}
	facts := []string{path, fmt.Sprint(compiler.Size(), compiler.ModTime().UnixNano()), j.module.gem.Dir}
	for _, name := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT"} {
		facts = append(facts, os.Getenv(name))
	}
	return digest(slices.Concat(facts, j.command, j.inputs, j.context)...), nil
}

// compile makes the output, and returns its inputs.
func (j *cJob) compile(ctx context.Context, work string) ([]string, error) {
	args := slices.Concat(j.command[1:], []string{"-o", work + ".new"})
	if j.outputLast {
		args = slices.Concat(j.command[1:], []string{work + ".new"})
	}
	if j.listsInputs {
		args = append(args, "-MD", "-MT", "object", "-MF", work+".d")
	}
	cmd := exec.CommandContext(ctx, j.command[0], args...)
	cmd.Dir, cmd.WaitDelay = j.module.gem.Dir, time.Second
	said, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && len(said) == 0:
		return nil, fmt.Errorf("%s: %w", j.command[0], err)
	case err != nil:
		return nil, &CompileError{What: "Gem " + j.module.Gem, Output: strings.TrimSpace(string(said)), Cure: "Correct that, and try again."}
	}
	j.warnings = string(said)
	inputs := j.inputs
	if j.listsInputs {
		rule, err := os.ReadFile(work + ".d")
		if err != nil {
			return nil, err
		}
		for _, path := range prerequisites(string(rule)) {
			inputs = append(inputs, j.module.inGem(path))
		}
	}
	return inputs, os.Rename(work+".new", j.output)
}

var makeWord = regexp.MustCompile(`(?:\\ |\S)+`)

// prerequisites returns the files in a rule that a compiler wrote for make.
func prerequisites(rule string) (paths []string) {
	unescape := strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
	for _, word := range makeWord.FindAllString(strings.TrimPrefix(rule, "object:"), -1) {
		if word != `\` {
			paths = append(paths, unescape.Replace(word))
		}
	}
	return paths
}

func digest(texts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

func digestFiles(paths []string) string {
	sum := sha256.New()
	for _, path := range paths {
		content, err := os.ReadFile(path)
		fmt.Fprintln(sum, len(content), err == nil)
		sum.Write(content)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/host"
	"github.com/kaiseki-nlp/kaiseki/host/internal/config"
	"github.com/kaiseki-nlp/kaiseki/sdk/table"
)

// A servePlan is one pipeline to load, and the name to serve it by.
type servePlan struct {
	name, source string
	set          []string
}

// planPipelines gives each pipeline the overrides that are for its steps, and the folder's dictionaries.
func planPipelines(sources, set []string, dictionaryFolder string) ([]servePlan, error) {
	if len(sources) == 0 {
		sources = host.Builtins()
	}
	dictionaries, err := findDictionaries(dictionaryFolder)
	if err != nil {
		return nil, err
	}
	var plans []servePlan
	var mistakes config.Mistakes
	var stepNames []string
	unused := slices.Clone(set)
	for _, source := range sources {
		written := config.ReadPipeline(config.Value{Text: source}, nil, &mistakes)
		plan := servePlan{name: written.Name, source: source}
		for _, step := range written.Steps {
			stepNames = append(stepNames, step.Name)
		}
		for _, override := range set {
			if slices.ContainsFunc(written.Steps, func(s *config.Step) bool { return s.Name == overriddenStep(override) }) {
				plan.set = append(plan.set, override)
				unused = slices.DeleteFunc(unused, func(other string) bool { return other == override })
			}
		}
		plans = append(plans, plan.withEach(dictionaries, written.Steps)...)
	}
	slices.Sort(stepNames)
	for _, override := range config.Flags("--set", unused...) {
		if step := overriddenStep(override.Text); step != "" {
			mistakes.Add(override.Place, "%s", config.Unknown("step", step, slices.Compact(slices.Clone(stepNames))))
		} else {
			mistakes.Add(override.Place, "write it as STEP.KEY=VALUE")
		}
	}
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	for i, plan := range plans {
		if slices.ContainsFunc(plans[:i], func(other servePlan) bool { return other.name == plan.name }) {
			return nil, usagef("two pipelines would be served as %q; rename the file of one", plan.name)
		}
	}
	return plans, nil
}

// overriddenStep returns the STEP of STEP.KEY=VALUE, or "".
func overriddenStep(override string) string {
	target, _, _ := strings.Cut(override, "=")
	return target[:max(0, strings.LastIndex(target, "."))]
}

type dictionary struct{ path, encoding string }

// withEach returns the plan once for each dictionary, if it has a step that takes one and was given no
// dictionary. The first keeps the pipeline's name, and the others add their file's.
func (p servePlan) withEach(dictionaries []dictionary, steps []*config.Step) []servePlan {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s *config.Step) bool {
		return s.Plugin.Text != "medex-crf" ||
			slices.ContainsFunc(s.Options, func(o config.Setting) bool { return o.Key.Text == "dictionary" }) ||
			slices.ContainsFunc(p.set, func(o string) bool { return strings.HasPrefix(o, s.Name+".dictionary=") })
	})
	if len(steps) == 0 || len(dictionaries) == 0 {
		return []servePlan{p}
	}
	plans := make([]servePlan, len(dictionaries))
	for i, d := range dictionaries {
		plan := servePlan{name: p.name, source: p.source}
		if i > 0 {
			plan.name += "-" + filepath.Base(d.path)
		}
		for _, step := range steps {
			plan.set = append(plan.set, step.Name+".dictionary="+d.path)
			if d.encoding != "" {
				plan.set = append(plan.set, step.Name+".dictionary_encoding="+d.encoding)
			}
		}
		plan.set = append(plan.set, p.set...)
		plans[i] = plan
	}
	return plans
}

// findDictionaries lists the files of a folder, and then those of its subfolders, each of which names an encoding.
func findDictionaries(folder string) ([]dictionary, error) {
	if folder == "" {
		return nil, nil
	}
	files, subfolders, err := listDictionaries(folder)
	if err != nil {
		return nil, err
	}
	var found []dictionary
	for _, name := range files {
		found = append(found, dictionary{path: filepath.Join(folder, name)})
	}
	for _, encoding := range subfolders {
		subfolder := filepath.Join(folder, encoding)
		files, deeper, err := listDictionaries(subfolder)
		if err != nil {
			return nil, err
		}
		if _, err := table.LookupEncoding(encoding); err != nil || len(deeper) > 0 {
			return nil, usagef("%s: put a dictionary's own file in %s, or in a subfolder named for its encoding, such as cp932", subfolder, folder)
		}
		for _, name := range files {
			found = append(found, dictionary{filepath.Join(subfolder, name), encoding})
		}
	}
	for _, d := range found {
		notef("using the dictionary %s", d.path)
	}
	return found, nil
}

// listDictionaries leaves out a README and what Windows, macOS and Excel put in folders. Any
// other file is meant as a dictionary, so it is for the plugin to refuse and not for us to skip.
func listDictionaries(folder string) (files, subfolders []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, nil, usagef("--dictionaries: %w", err)
	}
	for _, entry := range entries {
		stray := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(entry.Name()), prefix) }
		switch {
		case slices.ContainsFunc([]string{".", "~$", "readme", "thumbs.db", "desktop.ini", "__macosx"}, stray):
		case entry.IsDir():
			subfolders = append(subfolders, entry.Name())
		default:
			files = append(files, entry.Name())
		}
	}
	return files, subfolders, nil
}

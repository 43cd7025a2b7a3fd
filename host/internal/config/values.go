package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

// Options checks settings against what a plugin declares, and makes paths absolute. It leaves out those that are wrong.
func Options(settings []Setting, declared []sdk.Option, mistakes *Mistakes) sdk.Values {
	var names []string
	for _, o := range declared {
		names = append(names, o.Name)
	}
	values := sdk.Values{}
	for _, s := range settings {
		at := slices.Index(names, s.Key.Text)
		if at < 0 {
			mistakes.Add(s.Key.Place, "%s", Unknown("option", s.Key.Text, names))
			continue
		}
		switch err := declared[at].Check(s.Value.Text); {
		case err != nil:
			mistakes.Add(s.Value.Place, "option %q %v", s.Key.Text, err)
		case declared[at].Type == sdk.OptionPath && s.Value.Text != "":
			if path := existingPath(s.Value, mistakes); path != "" {
				values[s.Key.Text] = path
			}
		default:
			values[s.Key.Text] = s.Value.Text
		}
	}
	return values
}

// Model returns what a plugin's Open takes for v: a built-in model's name, an absolute path, or "".
func Model(v Value, plugin sdk.Description, mistakes *Mistakes) string {
	var names []string
	for _, m := range plugin.Models {
		names = append(names, m.Name)
	}
	if v.Text == "" || slices.Contains(names, v.Text) {
		return v.Text
	}
	if _, err := os.Stat(v.Path()); err != nil && !strings.ContainsAny(v.Text, `./\`) {
		mistakes.Add(v.Place, "%s", Unknown("model", v.Text, append(names, "a file that `kaiseki train` wrote")))
		return ""
	}
	return existingPath(v, mistakes)
}

func existingPath(v Value, mistakes *Mistakes) string {
	path, err := filepath.Abs(v.Path())
	if err == nil {
		_, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && v.Place.Line > 0 && !filepath.IsAbs(v.Text):
		mistakes.Add(v.Place, "no such file: %s; a path is relative to the file that holds it", v.Path())
	case errors.Is(err, fs.ErrNotExist):
		mistakes.Add(v.Place, "no such file: %s", v.Path())
	case err != nil:
		mistakes.Add(v.Place, "%v", err)
	default:
		return path
	}
	return ""
}

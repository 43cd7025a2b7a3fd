package config

import (
	"go.yaml.in/yaml/v4"
)

// A Recipe is a training run, from a file or from flags.
type Recipe struct {
	Plugin, Variant, Init, Output Value
	Train, Dev, Raw               []Corpus
	Options                       []Setting
}

// A Corpus is files that are read and prepared alike.
type Corpus struct {
	Files []Value
	// Prepare is a pipeline to run over the documents first, and Set its overrides.
	Prepare Value
	Set     []Value
	// Labels renames the labels of the corpus's spans, and Unmarked lists labels that it does not mark.
	Labels   []Setting
	Unmarked []Value
	// These are as the flags of the same names.
	From, Encoding, TextColumn, IDColumn, IDs Value
	// Sheet and HeaderRow come only from flags.
	Sheet     string
	HeaderRow int
}

// ReadRecipe reads a recipe file. Whatever it adds to mistakes, it returns all that it could read.
func ReadRecipe(path string, mistakes *Mistakes) *Recipe {
	recipe := &Recipe{}
	r, root := readFile(path, mistakes)
	if root == nil {
		return recipe
	}
	r.fields(root, "a recipe", map[string]field{
		"description": r.scalar(new(Value)),
		"plugin":      r.scalar(&recipe.Plugin),
		"variant":     r.scalar(&recipe.Variant),
		"init":        r.scalar(&recipe.Init),
		"train":       r.corpora(&recipe.Train),
		"dev":         r.corpora(&recipe.Dev),
		"raw":         r.corpora(&recipe.Raw),
		"options":     r.settings(&recipe.Options),
		"output":      r.scalar(&recipe.Output),
	}, "plugin", "train")
	return recipe
}

// corpora reads one corpus or a list of them. A plain value is a corpus of that one file.
func (r *reader) corpora(to *[]Corpus) field {
	return func(n *yaml.Node, what string) {
		for _, item := range items(n) {
			var c Corpus
			before := len(*r.mistakes)
			if resolve(item).Kind == yaml.ScalarNode {
				r.scalars(&c.Files)(item, what)
			} else {
				r.fields(item, what, map[string]field{
					"files":       r.scalars(&c.Files),
					"prepare":     r.scalar(&c.Prepare),
					"set":         r.scalars(&c.Set),
					"labels":      r.settings(&c.Labels),
					"unmarked":    r.scalars(&c.Unmarked),
					"from":        r.scalar(&c.From),
					"encoding":    r.scalar(&c.Encoding),
					"text_column": r.scalar(&c.TextColumn),
					"id_column":   r.scalar(&c.IDColumn),
					"ids":         r.scalar(&c.IDs),
				}, "files")
			}
			if len(c.Files) == 0 && len(*r.mistakes) == before {
				r.add(item, "%s lists no files", what)
			}
			if len(c.Set) > 0 && c.Prepare.Text == "" {
				r.mistakes.Add(c.Set[0].Place, "set changes the pipeline that prepare names, and there is none")
			}
			for _, file := range c.Files {
				existingPath(file, r.mistakes)
			}
			*to = append(*to, c)
		}
	}
}

package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func cachedModel(name string) string { return filepath.Join(cacheDir, name+".model") }

func isCached(name string) bool {
	_, err := os.Stat(cachedModel(name))
	return err == nil
}

// train runs the experiments whose names start with each prefix in turn, or all, and then judges the claims whose models it has.
func train(prefixes []string) error {
	k, err := build("trainers")
	if err != nil {
		return err
	}
	if err := prepareClinical(); err != nil {
		return err
	}
	if len(prefixes) == 0 {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		for _, e := range experiments() {
			if !strings.HasPrefix(e.name, prefix) {
				continue
			}
			if err := k.conduct(e); err != nil {
				return err
			}
		}
	}
	for _, c := range trainedClaims() {
		if slices.ContainsFunc(slices.Concat(c.worse, c.better), func(name string) bool { return !isCached(name) }) {
			continue
		}
		if err := k.judge(c, cachedModel); err != nil {
			return err
		}
	}
	return nil
}

// conduct scores an experiment's model, which it trains unless the cache has one of the same recipe.
func (k kaiseki) conduct(e experiment) error {
	log.Print(e.name)
	path, recipe := filepath.Join(cacheDir, e.name+".yaml"), e.recipe+"output: "+e.name+".model\n"
	if earlier, err := os.ReadFile(path); err != nil || string(earlier) != recipe || !isCached(e.name) {
		if err := os.RemoveAll(cachedModel(e.name)); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(recipe), 0o666); err != nil {
			return err
		}
		if _, err := output(string(k), "train", path); err != nil {
			return err
		}
	}
	return k.score(e.name, cachedModel(e.name), e.tests)
}

package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
)

//go:embed results.md.tmpl
var pageTemplate string

// missing stands for a number that has not been measured.
const missing = "–"

// render writes the page and its plots into the folder of the docs.
func render(r *record, dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "images"), 0o777); err != nil {
		return err
	}
	for name, draw := range map[string]func() ([]byte, error){
		"results.md":                r.page,
		"images/depth.svg":          r.depthPlot,
		"images/clinical.svg":       r.clinicalPlot,
		"images/accuracy-speed.svg": r.tradeOffPlot,
	} {
		data, err := draw()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) page() ([]byte, error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"f1": r.cells, "sweep": r.sweepCells, "verdict": r.verdict, "speed": r.speedCells,
		"list": func(items ...string) []string { return items },
		"prf": func(model, metric string) string {
			return strings.ReplaceAll(r.cells(model, findingsTest.name, metric+"/precision", metric+"/recall", metric), "|", "/")
		},
		"timing": r.timing,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, r)
	return page.Bytes(), err
}

// cells returns a table's cells, one for each metric.
func (r *record) cells(model, test string, metrics ...string) string {
	cells := make([]string, len(metrics))
	for i, metric := range metrics {
		cells[i] = missing
		if f1, ok := r.Scores[model][test][metric]; ok {
			cells[i] = fmt.Sprintf("%.2f", f1)
		}
	}
	return strings.Join(cells, " | ")
}

func (r *record) sweepCells(variant string, residual bool) string {
	var cells []string
	for _, name := range sweepNames([]string{variant}, depths, residual) {
		cells = append(cells, r.cells(name, "kwdlc dev", "pas")+" / "+r.cells(name, "kwdlc test", "pas"))
	}
	return strings.Join(cells, " | ")
}

// verdict returns two cells: a claim's difference, and what its interval says of the claim.
func (r *record) verdict(claim string) string {
	d, ok := r.Differences[claim]
	if !ok {
		return missing + " | not measured"
	}
	verdict := "not shown: within the noise"
	if d.Low > 0 {
		verdict = "**holds**"
	} else if d.High < 0 {
		verdict = "**does not hold**: the reverse is true"
	}
	return fmt.Sprintf("%+.2f [%+.2f, %+.2f] | %s", d.Difference, d.Low, d.High, verdict)
}

// timing returns a figure of `make bench`, to three digits.
func (r *record) timing(name string) string {
	value, ok := r.Timings[name]
	if !ok {
		return missing
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", value), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

const ratioToMeCab = ": ratio to MeCab"

// speedCells returns a command's thousands of characters a second, and its ratio to MeCab's.
func (r *record) speedCells(name string) string {
	return r.timing(name+": thousands of characters a second") + " | " + r.timing(name+ratioToMeCab)
}

package evaluate

import (
	"encoding/json"
	"io"
)

// WriteText writes the figures as tables.
func (r *Result) WriteText(w io.Writer) error { return r.Total.WriteText(w) }

// WriteJSON writes the figures, unrounded, with their counts.
func (r *Result) WriteJSON(w io.Writer) error {
	type figures struct {
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
		Right     int     `json:"right"`
		Gold      int     `json:"gold"`
		System    int     `json:"system"`
	}
	metrics := map[string]figures{}
	for metric, c := range r.Total {
		metrics[metric] = figures{c.Precision(), c.Recall(), c.F1(), c.Right, c.Gold, c.System}
	}
	return writeJSON(w, struct {
		Pipeline  string             `json:"pipeline"`
		Documents int                `json:"documents"`
		Failed    int                `json:"failed"`
		Metrics   map[string]figures `json:"metrics"`
		Notices   []string           `json:"notices,omitempty"`
	}{r.Pipeline, len(r.documents), len(r.Failures), metrics, r.Notices})
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

package server

import (
	"cmp"
	"embed"
	"encoding/json"
	"net/http"
	"path"

	"go.yaml.in/yaml/v4"

	"github.com/kaiseki-nlp/kaiseki/host/internal/format/report"
)

//go:embed page
var page embed.FS

// pageTypes is ours because package mime asks the Windows registry, where .js is often text/plain.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// pageFile serves the page's own files, and beside them the views that it shares with the report.
func pageFile(x *exchange) error {
	name := cmp.Or(x.PathValue("file"), "index.html")
	body, err := page.ReadFile("page/" + name)
	if err != nil {
		body, err = report.Views.ReadFile("views/" + name)
	}
	if err != nil {
		return errNoSuchAddress
	}
	return x.send(http.StatusOK, pageTypes[path.Ext(name)], body)
}

//go:embed openapi.yaml
var openAPI []byte

func (s *server) openAPI(x *exchange) error {
	var description map[string]any
	if err := yaml.Unmarshal(openAPI, &description); err != nil {
		return err
	}
	description["info"].(map[string]any)["version"] = s.Version
	body, err := json.MarshalIndent(description, "", "  ")
	if err != nil {
		return err
	}
	return x.send(http.StatusOK, jsonType, append(body, '\n'))
}

package config

import (
	"strconv"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk"
)

type object = map[string]any

// Schema returns the JSON Schema of a pipeline file that uses these plugins.
func Schema(plugins []sdk.Description) map[string]any {
	names, byPlugin := []string{}, []object{{}}
	for _, p := range plugins {
		names = append(names, p.Name)
		models := []string{}
		for _, m := range p.Models {
			models = append(models, m.Name)
		}
		options := object{}
		for _, o := range p.Options {
			options[o.Name] = optionSchema(o)
		}
		byPlugin = append(byPlugin, object{
			"if":   object{"properties": object{"plugin": object{"const": p.Name}}, "required": []string{"plugin"}},
			"then": object{"properties": object{"model": object{"examples": models}, "options": closed(options)}},
		})
	}
	step := closed(object{
		"plugin":  object{"enum": names},
		"name":    described("string", "What --set and messages call the step; the plugin's name by default"),
		"model":   described("string", "A built-in model's name, or a file that `kaiseki train` wrote"),
		"options": described("object", "The plugin's options"),
		"timeout": described("string", "How long a short text may take, such as 30s"),
		"env":     object{"type": []string{"array", "string"}, "items": object{"type": "string"}, "description": "Environment variables to pass on"},
		"sha256":  object{"type": "string", "pattern": sha256Digest.String(), "description": "The only build of the plugin to run"},
	}, "plugin")
	step["allOf"] = byPlugin
	test := closed(object{
		"text":   described("string", "The text to analyse"),
		"expect": described("object", "By layer, spans that must come of the text"),
		"reject": described("object", "By layer, spans that must not"),
	}, "text")
	schema := closed(object{
		"description": described("string", "What the pipeline does"),
		"examples":    object{"type": []string{"array", "string"}, "items": object{"type": "string"}, "description": "Texts for the page's Example button"},
		"steps":       object{"type": "array", "minItems": 1, "items": step},
		"tests":       object{"type": "array", "minItems": 1, "items": test},
	}, "steps")
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "kaiseki pipeline"
	return schema
}

func described(jsonType, description string) object {
	return object{"type": jsonType, "description": description}
}

func closed(properties object, required ...string) object {
	return object{"type": "object", "properties": properties, "additionalProperties": false, "required": append([]string{}, required...)}
}

func optionSchema(o sdk.Option) object {
	jsonType, typed := "string", func(text string) any { return text }
	number := func(text string) any {
		x, _ := strconv.ParseFloat(text, 64) // a default that is no number shows as 0
		return x
	}
	switch o.Type {
	case sdk.OptionInt:
		jsonType, typed = "integer", number
	case sdk.OptionFloat:
		jsonType, typed = "number", number
	case sdk.OptionBool:
		jsonType, typed = "boolean", func(text string) any { return strings.EqualFold(text, "true") }
	}
	schema := described(jsonType, o.Help)
	if o.Default != "" {
		schema["default"] = typed(o.Default)
	}
	var choices []any
	for _, choice := range o.Choices {
		choices = append(choices, typed(choice))
	}
	if choices != nil {
		schema["enum"] = choices
	}
	if o.Min != nil {
		schema["minimum"] = *o.Min
	}
	if o.Max != nil {
		schema["maximum"] = *o.Max
	}
	return schema
}

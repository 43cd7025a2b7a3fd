//go:build !amd64 || purego

package kernel

var useWide = false

// With useWide false, nothing calls this.
var wideTile func(rows int, c *float32, cRow int, a *float32, aRow, aStep int, panel *float32, panelStep, depth int)

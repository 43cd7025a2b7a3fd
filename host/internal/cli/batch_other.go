//go:build !linux

package cli

func runAsBatch() {}

//go:build ci

package main

func init() { inCI = true }

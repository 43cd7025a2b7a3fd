// Package pagetest tests the page of kaiseki serve in headless Chromium, under the build tag ci.
// It is a module of its own so that the product does not depend on a browser's driver.
package pagetest

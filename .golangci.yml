version: "2"
run:
  build-tags: [ci]
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, nolintlint, revive, unconvert, usetesting]
  settings:
    gocritic:
      # It takes strings.Contains("DPIA", letter), a test for one of several letters, for swapped arguments.
      disabled-checks: [argOrder]
    misspell:
      mode: restricted
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]

.PHONY: build install dist wheel demo test test-ci lint lint-js bench bench-scaling generate clean

build: ## the host and its plugins, in bin/
	go build -o bin/ ./...

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BINDIR ?= $(if $(PREFIX),$(PREFIX)/bin,$(or $(shell go env GOBIN),$(shell go env GOPATH)/bin))

install: ## the host and its plugins, in PREFIX/bin or else where `go install` puts them
	go build -ldflags '-X github.com/kaiseki-nlp/kaiseki/host/internal/cli.release=$(VERSION)' -o "$(DESTDIR)$(BINDIR)/" ./...

dist: ## an archive for each system, or for those in TARGETS, in dist/
	go run ./tools/dist -version $(VERSION) $(TARGETS)

wheel: ## a Python wheel for each system, or for those in TARGETS, in dist/
	go run ./tools/dist -wheel -version $(VERSION) $(TARGETS)

demo: build ## analyse a sample text
	bin/kaiseki run full examples/samples/demo.txt --to pretty

# The tests run programs that they build, which Go's test cache cannot see.
test: ## every test that needs only Go
	go test -count=1 work

test-ci: ## those, and the tests that need data/, a browser, Python or Spark
	go test -count=1 -timeout 14m -tags ci work

lint:
	go vet -tags ci work
	golangci-lint run $$(go list -m -f '{{.Dir}}/...')

lint-js: ## ESLint and tsc on the scripts of the page and the examples; needs Node.js
	cd .ci/javascript && npm install --no-package-lock --no-audit --no-fund --silent
	.ci/javascript/node_modules/.bin/eslint --config .ci/javascript/eslint.config.js host/internal examples/wasm
	.ci/javascript/node_modules/.bin/tsc --project .ci/javascript
	.ci/javascript/node_modules/.bin/tsc --project .ci/javascript/tsconfig.node.json

bench: build ## speed beside MeCab's; needs data/
	go run ./bench

bench-scaling: build ## time and memory as the input grows; needs data/
	go run ./bench/scaling

generate: ## the assembly kernels, and the gRPC code, which needs protoc
	go generate ./sdk/nn/...
	GOBIN=$(CURDIR)/bin/tools go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
	GOBIN=$(CURDIR)/bin/tools go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
	cd sdk/rpc && PATH="$(CURDIR)/bin/tools:$$PATH" protoc kaiseki.proto \
		--go_out=paths=source_relative:internal/pb --go-grpc_out=paths=source_relative:internal/pb

clean:
	rm -rf bin dist

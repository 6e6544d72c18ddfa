SHELL := bash
.SHELLFLAGS := -o pipefail -ec

# Needs only Go. It lists the suites that it had to skip, and what to install for them.
.PHONY: test
test:
	@go test -json -timeout 30m ./... | go run ./internal/tools/testreport

# For the edit loop: it leaves out the tests that compile generated code or walk large worlds.
# Short programs spend much of their time collecting garbage, so it gives them more room.
.PHONY: test-short
test-short:
	@GOGC=400 go test -short -vet=off ./...

# The race detector needs a C compiler. The skipped tests only compute, and take minutes under it.
.PHONY: test-race
test-race:
	go test -race -skip 'Dijkstra|StepsMatch|RoutesHave|PictureInTheDocs' ./runtime/... ./pathfinder/... ./cmd/uowalk/... ./gen/golang/internal/...

.PHONY: generate
generate:
	go run ./cmd/pktgen generate

.PHONY: lint
lint: lint-typescript
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in . bench examples/consumer examples/arena/web; do (cd $$module && go mod tidy -diff && go vet ./... && golangci-lint run); done
	@# Inside golangci-lint, this checker sees a sealed type only in the package that declares it.
	go-check-sumtype -default-signifies-exhaustive=false ./...
	@# It refuses the ways of telling the model's cases apart that the two above cannot see.
	go run ./internal/tools/casecheck ./...
	actionlint $$(git ls-files '*workflows/*.yml')

.PHONY: lint-typescript
lint-typescript:
	@test -d node_modules || { echo "Install Node.js 20 or later, and run npm ci"; exit 1; }
	node_modules/.bin/oxlint --deny-warnings $$(git ls-files '*.ts' '*.js' '*.mjs' '*.cjs')
	node_modules/.bin/tsc

# Runs each fuzz target in turn. FUZZ narrows them by name, as in FUZZ=Schema.
FUZZTIME ?= 2m
.PHONY: fuzz
fuzz:
	@git grep -E '^func Fuzz[A-Za-z]*$(FUZZ)' -- '*_test.go' ':!bench' ':!examples' ':!*testdata*' | sed -E 's|^(.*)/[^/]*:func ([A-Za-z0-9_]+).*|./\1 \2|' | while read -r package target; do \
		echo "$$package $$target"; \
		go test "$$package" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 5s; \
	done

# MAPS is the folder of the Moving AI maps. BENCH holds more flags, or the suites to run.
.PHONY: bench
bench:
	cd bench && go run . -maps "$(if $(MAPS),$(shell cd "$(MAPS)" && pwd || echo "$(MAPS)"))" $(BENCH)

# Release archives in dist/. PLATFORMS narrows them, as in PLATFORMS="linux/amd64 windows/amd64".
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
.PHONY: dist
dist:
	go run ./internal/tools/dist -version "$(VERSION)" -platforms "$(PLATFORMS)"

# The MessagePack suite against a real MessagePack.dll, and its source generator if GENERATOR names that too.
.PHONY: test-messagepack
test-messagepack:
	@test -f "$(MESSAGEPACK)" || { echo "usage: make test-messagepack MESSAGEPACK=path/to/MessagePack.dll [GENERATOR=path/to/MessagePack.SourceGenerator.dll]" >&2; exit 2; }
	@whole() { test -z "$$1" || echo "$$(cd "$$(dirname "$$1")" && pwd)/$$(basename "$$1")"; }; \
	PKTGEN_REQUIRE_CSHARP=1 PKTGEN_MESSAGEPACK="$$(whole "$(MESSAGEPACK)")" PKTGEN_MESSAGEPACK_GENERATOR="$$(whole "$(GENERATOR)")" \
	go test -count=1 -run MessagePack ./gen/csharp/...

# The shard suites against a built core: RunUO.exe, ServUO.exe or Server.dll. No server is started.
.PHONY: test-shard
test-shard:
	@test -f "$(SERVER)" || { echo "usage: make test-shard SERVER=path/to/Server.dll (or RunUO.exe, ServUO.exe)" >&2; exit 2; }
	@PKTGEN_REQUIRE_CSHARP=1 PKTGEN_SERVER="$$(cd "$$(dirname "$(SERVER)")" && pwd)/$$(basename "$(SERVER)")" \
	go test -count=1 -timeout 30m -run Shard ./gen/csharp

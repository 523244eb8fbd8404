VERSION   ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo v0.0.0-dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST_DIR  ?= dist
# Further flags for go test, such as TESTFLAGS='-v -run TestScale'.
TESTFLAGS ?=
# Further flags for the benchmark, such as BENCHFLAGS=-deployments=200.
BENCHFLAGS ?=

# The seed that chooses the tests of make test-slices.
SLICE ?= 1

export CGO_ENABLED := 0

UNIT_PACKAGES = $$(go list ./... | grep -v '/kubectl-styrmin/test/')

# Go's test cache cannot see the plugin's binary, and each package starts a control plane of its own. make lint runs vet.
E2E := go test -vet=off -count=1 -p 1 -parallel 6 -timeout 60m

# No target is a file.
.PHONY: $(shell awk -F : '/^[a-z0-9-]+:/ { print $$1 }' Makefile)

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/kubectl-styrmin
	go build -ldflags '-X main.version=$(VERSION)' -o bin/ ./cmd/kubectl-styrmin

test: test-unit test-slices ## Run the unit tests, and a seeded slice of each end-to-end suite

test-unit: ## Run the tests that need no cluster
	go test -vet=off $(UNIT_PACKAGES) $(TESTFLAGS)

test-race: ## Run the same with the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -vet=off -race $(UNIT_PACKAGES) $(TESTFLAGS)

test-slices: ## Run a seeded slice of each end-to-end suite, two suites at a time
	STYRMIN_TEST_SLICE=$(SLICE) $(E2E) -p 2 -shuffle on $(addprefix ./test/,e2e interleavings histories room forecast profiles) $(TESTFLAGS)

test-e2e: ## Run the whole end-to-end suite, the demo, the installs and the slices of the slower suites
	$(E2E) -shuffle on ./test/... $(TESTFLAGS)

test-faults: ## Inject every fault into every request of every write
	STYRMIN_TEST_FAULTS=all $(E2E) ./test/e2e -run '^TestFault' $(TESTFLAGS)

test-forecast: ## Prove every forecast against the real Helm, Argo CD, Flux and KEDA, which it builds once
	STYRMIN_TEST_FORECAST=all $(E2E) ./test/forecast $(TESTFLAGS)

test-controllers: ## Hold profiles against the real Argo Rollouts, prometheus-operator, VPA, CloudNativePG and Karpenter, which it builds once
	STYRMIN_TEST_CONTROLLERS=all $(E2E) ./test/controllers $(TESTFLAGS)

test-profiles: ## Hold every path of every profile against its upstream's CRD, which it fetches once
	STYRMIN_TEST_PROFILES=all go test -count=1 -timeout 60m ./test/profiles $(TESTFLAGS)

test-room: ## Hold 600 generated cases of quota and capacity against the real scheduler
	cd test/room && $(E2E) -cases=300 -batches=300 $(TESTFLAGS)

test-histories: ## Hold 10,000 generated commands and deploys against the rules for giving a count back
	STYRMIN_TEST_STEPS=10000 $(E2E) -timeout 4h ./test/histories $(TESTFLAGS)

test-interleavings: ## Hold and kill each writing command before each of its writes, while each other runs
	STYRMIN_TEST_INTERLEAVINGS=all $(E2E) -timeout 4h ./test/interleavings $(TESTFLAGS)

test-kind: ## Run the end-to-end suite on kind, which needs a container engine
	STYRMIN_TEST_PROVIDER=kind $(E2E) ./test/e2e $(TESTFLAGS)

lint: ## Run go vet, golangci-lint and actionlint
	.ci/lint

apidiff: ## Fail if the exported Go API breaks a program that was written for the release
	.ci/apidiff

generate: ## Rewrite the generated docs and the report's schema
	go generate ./...

demo: ## Show the plugin on a local control plane, then clean up
	go run ./test/demo

demo-up: ## The same, but leave the cluster up until Ctrl-C
	go run ./test/demo -keep

picture: ## Redraw docs/demo.svg from real output
	go run ./test/demo -picture docs/demo.svg

bench: ## Measure the plugin beside kubectl on a large cluster
	go run ./test/bench $(BENCHFLAGS)

dist: ## Build the release archives and the krew manifest in dist/
	.ci/dist $(VERSION) $(PLATFORMS)

check-dist: ## Have krew's validator install each archive in dist/, before any is published
	STYRMIN_TEST_DIST='$(abspath $(DIST_DIR))' $(E2E) ./test/install -run '^TestDist$$'

krew-install: ## Build the plugin for this machine, and install it with krew
	.ci/krew-install $(VERSION)

clean: ## Remove bin/ and dist/
	rm -rf bin dist

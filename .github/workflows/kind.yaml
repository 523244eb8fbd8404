name: kind

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  e2e:
    name: end to end on kind ${{ matrix.kubernetes }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        kubernetes: [1.29.14, 1.34.3] # tags of kindest/node
    env:
      STYRMIN_TEST_KUBE_VERSION: ${{ matrix.kubernetes }}
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # for test/released-commit
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache-dependency-path: "**/go.sum"
    # Not the setup action: conda-forge may lack the kubectl of a kind image's exact version.
    - uses: actions/cache@v4
      with:
        path: ~/.cache/kubectl-styrmin-testbed
        key: testbed-kind-${{ matrix.kubernetes }}-${{ hashFiles('test/released-commit', 'test/internal/testbed/*', 'test/tools/**') }}
    - run: make test-kind

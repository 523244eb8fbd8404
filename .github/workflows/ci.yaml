name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # for test/released-commit
    - uses: ./.github/actions/setup
      with:
        cache: lint
    - run: make lint apidiff

  unit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v5
    - uses: ./.github/actions/setup
      with:
        cache: unit
    - run: make test-race

  test:
    name: test on Kubernetes ${{ matrix.kubernetes }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        kubernetes: [1.29.4, 1.34.3, 1.37.2]
    env:
      STYRMIN_TEST_KUBE_VERSION: ${{ matrix.kubernetes }}
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # for test/released-commit
    - uses: ./.github/actions/setup
      with:
        cache: test-${{ matrix.kubernetes }}
    - run: make test-e2e

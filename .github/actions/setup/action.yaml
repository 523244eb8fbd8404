name: setup
description: Install Go and micromamba, and restore the programs that the linters and the test bed fetch or build.

inputs:
  cache:
    description: A name for the programs that this job uses.
    required: true

runs:
  using: composite
  steps:
  - uses: actions/setup-go@v6
    with:
      go-version-file: go.mod
      cache-dependency-path: "**/go.sum"
  - uses: mamba-org/setup-micromamba@v2
  - uses: actions/cache@v4
    with:
      path: |
        ~/.cache/kubectl-styrmin-testbed/*
        !~/.cache/kubectl-styrmin-testbed/checkout-*
        !~/.cache/kubectl-styrmin-testbed/outside-*
      key: testbed-${{ inputs.cache }}-${{ hashFiles('.ci/*', 'test/released-commit', 'test/internal/testbed/*', 'test/tools/**') }}

name: slow

on:
  schedule:
  - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 270
    strategy:
      fail-fast: false
      matrix:
        command:
        - make test-faults
        - make test-room
        - make test-forecast
        - make test-controllers
        - make test-profiles
        - make test-histories
        - make test-interleavings
        - .ci/lint all
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # for test/released-commit
    - uses: ./.github/actions/setup
      with:
        cache: ${{ matrix.command }}
    - run: ${{ matrix.command }}

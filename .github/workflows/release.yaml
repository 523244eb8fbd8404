name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # for test/released-commit
    - uses: ./.github/actions/setup
      with:
        cache: test-1.34.3
    - run: make apidiff test-race test-e2e
    - name: Build the archives and the krew manifest
      run: make dist VERSION="$GITHUB_REF_NAME"
    - name: Validate the manifest and install every archive
      run: make check-dist
    - name: Publish
      env:
        GH_TOKEN: ${{ github.token }}
        PRERELEASE: ${{ contains(github.ref_name, '-') }} # such as v1.0.0-rc.1
      run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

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
    - run: make apidiff test
    - name: Build the archives and the krew manifest
      run: make dist VERSION="$GITHUB_REF_NAME"
    - name: Publish
      env:
        GH_TOKEN: ${{ github.token }}
      run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
    - name: Install every published archive with krew's validator
      run: |
        go build -C test/tools -o "$RUNNER_TEMP/krew/kubectl-krew" sigs.k8s.io/krew/cmd/krew
        PATH="$RUNNER_TEMP/krew:$PATH" go tool -C test/tools validate-krew-manifest -manifest "$PWD/dist/styrmin.yaml"

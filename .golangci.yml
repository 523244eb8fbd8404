version: "2"

run:
  timeout: 30m

linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - durationcheck
  - errname
  - errorlint
  - gocognit
  - gocritic
  - intrange
  - misspell
  - modernize
  - nilerr
  - nolintlint
  - predeclared
  - revive
  - unconvert
  - unparam
  - usestdlibvars
  - wastedassign
  settings:
    errcheck:
      # A failed write to a terminal or a failed close after a read has no remedy.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, (io.ReadCloser).Close]
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
    # That module exists to use what is deprecated.
    - {path: (^|/)test/outside/, linters: [staticcheck], text: SA1019}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubectl-styrmin/kubectl-styrmin]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

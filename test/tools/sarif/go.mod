// gosec carries a copy of the SARIF 2.1.0 schema, which a test validates against.
module github.com/kubectl-styrmin/kubectl-styrmin/test/tools/sarif

go 1.26.0

require github.com/securego/gosec/v2 v2.30.0

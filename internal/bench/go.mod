module github.com/calcc-dev/calcc/internal/bench

go 1.26.0

replace github.com/calcc-dev/calcc => ../..

require (
	github.com/calcc-dev/calcc v0.0.0-00010101000000-000000000000
	github.com/expr-lang/expr v1.18.2
	github.com/stretchr/testify v1.12.1
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

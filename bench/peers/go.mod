module github.com/facet-engine/facet/bench/peers

go 1.26.0

require (
	github.com/facet-engine/facet v0.0.0
	github.com/mlange-42/ark v0.8.1
)

require github.com/google/uuid v1.6.0 // indirect

replace github.com/facet-engine/facet => ../..

package main

deny contains message if {
	input.kind == "Deployment"
	not input.spec.strategy.type == "Recreate"
	some container in input.spec.template.spec.containers
	"--leader-elect=false" in container.args
	message := sprintf("unelected-rollout: %s", [input.metadata.name])
}

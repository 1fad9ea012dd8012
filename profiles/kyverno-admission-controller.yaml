formatVersion: 1
name: kyverno-admission-controller
title: Kyverno admission controller
sources:
  - https://github.com/kyverno/kyverno/blob/v1.19.0/pkg/leaderelection/leaderelection.go
  - https://github.com/kyverno/kyverno/blob/v1.19.0/cmd/internal/flag.go
  - https://github.com/kyverno/kyverno/blob/v1.19.0/cmd/kyverno/main.go
  - https://github.com/kyverno/kyverno/blob/v1.19.0/pkg/config/config.go
  - https://github.com/kyverno/kyverno/blob/v1.19.0/.ko.yaml
  - https://github.com/kyverno/kyverno/blob/v1.9.0/pkg/leaderelection/leaderelection.go
releases:
  since: 1.9.0
  checked: 1.19.0
match:
  images: [kyverno/kyverno]
  commands: [kyverno]
parser: go-flag
imageHasNoCmd: true
switch:
  default: true
lease:
  derived: {from: retry, times: 6}
renew:
  derived: {from: retry, times: 5}
retry:
  default: 2s
  spellings:
    - {flag: --leaderElectionRetryPeriod}
lockName:
  default: kyverno
lockNamespace:
  default: kyverno
  spellings:
    - {env: KYVERNO_NAMESPACE}
release:
  default: false
  earlier: [{before: 1.10.0, default: true}]
sideWorkOnly: true

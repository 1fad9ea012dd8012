formatVersion: 1
name: volcano-controllers
title: Volcano controller manager
sources:
  - https://github.com/volcano-sh/volcano/blob/v1.15.1/cmd/controller-manager/main.go
  - https://github.com/volcano-sh/volcano/blob/v1.15.1/cmd/controller-manager/app/server.go
  - https://github.com/volcano-sh/volcano/blob/v1.15.1/pkg/util/util.go
  - https://github.com/volcano-sh/volcano/blob/v1.15.1/cmd/controller-manager/app/options/options.go
  - https://github.com/volcano-sh/volcano/blob/v1.15.1/installer/dockerfile/controller-manager/Dockerfile
  - https://github.com/volcano-sh/volcano/blob/v1.8.0/cmd/controller-manager/app/server.go
releases:
  since: 1.8.0
  checked: 1.15.1
match:
  images: [volcanosh/vc-controller-manager]
  commands: [vc-controller-manager]
parser: pflag
underscores: true
imageHasNoCmd: true
switch:
  default: true
  spellings:
    - {flag: --leader-elect}
lease:
  default: 15s
  spellings:
    - {flag: --leader-elect-lease-duration, since: 1.10.0}
renew:
  default: 10s
  spellings:
    - {flag: --leader-elect-renew-deadline, since: 1.10.0}
retry:
  default: 2s
  earlier: [{before: 1.10.0, default: 5s}]
  spellings:
    - {flag: --leader-elect-retry-period, since: 1.10.0}
lockName:
  default: vc-controller-manager
  spellings:
    - {flag: --leader-elect-resource-name, since: 1.10.0}
lockNamespace:
  default: volcano-system
  spellings:
    - {flag: --lock-object-namespace}
    - {flag: --leader-elect-resource-namespace, since: 1.11.0}
lockType:
  default: leases
  spellings:
    - {flag: --leader-elect-resource-lock, since: 1.10.0}
release:
  default: false
# The namespace flag parses in 1.10 but has no effect.
otherFlags: [--leader-elect-resource-namespace]

formatVersion: 1
name: crossplane-rbac-manager
title: Crossplane RBAC manager
sources:
  - https://github.com/crossplane/crossplane/blob/v2.3.4/cmd/crossplane/rbac/rbac.go
  - https://github.com/crossplane/crossplane/blob/v2.3.4/cmd/crossplane/main.go
  - https://github.com/crossplane/crossplane/blob/v2.3.4/nix/build.nix
releases:
  since: 1.4.0
  checked: 2.3.4
match:
  images: [crossplane/crossplane]
  commands: [crossplane]
  subcommand: [rbac, start]
parser: kong
imageHasNoCmd: true
switch:
  default: false
  spellings:
    - {flag: --leader-election, syntax: kong}
    - {flag: -l, syntax: kong}
    - {env: LEADER_ELECTION, syntax: kong}
lease:
  default: 15s
renew:
  default: 10s
retry:
  default: 2s
lockName:
  default: crossplane-leader-election-rbac
lockType:
  default: leases
  earlier: [{before: 1.6.0, default: configmapsleases}]
release:
  default: false

formatVersion: 1
name: network-operator
title: NVIDIA Network Operator
sources:
  - https://github.com/Mellanox/network-operator/blob/v26.4.1/main.go
  - https://github.com/Mellanox/network-operator/blob/v26.4.1/Dockerfile
releases:
  since: 0.3.0
  checked: 26.4.1
match:
  images: [nvidia/cloud-native/network-operator]
  commands: [manager, network-operator]
parser: go-flag
imageHasNoCmd: true
switch:
  default: false
  spellings:
    - {flag: --leader-elect, since: 0.3.0}
lease:
  default: 15s
renew:
  default: 10s
retry:
  default: 2s
lockName:
  default: 12620820.mellanox.com
release:
  default: false

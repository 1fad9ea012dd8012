formatVersion: 1
name: external-dns
title: ExternalDNS
sources:
  - https://github.com/kubernetes-sigs/external-dns/blob/v0.22.0/pkg/apis/externaldns/types.go
releases:
  checked: 0.22.0
match:
  images: [external-dns/external-dns]
  commands: [external-dns]
parser: pflag
elects: false

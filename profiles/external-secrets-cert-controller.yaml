formatVersion: 1
name: external-secrets-cert-controller
title: External Secrets certificate controller
sources:
  - https://github.com/external-secrets/external-secrets/blob/v2.9.0/cmd/controller/certcontroller.go
  - https://github.com/external-secrets/external-secrets/blob/v2.9.0/pkg/controllers/crds/crds_controller.go
  - https://github.com/external-secrets/external-secrets/blob/v2.9.0/Dockerfile
releases:
  since: 0.9.9  # before this, a standby never became Ready
  checked: 2.9.0
match:
  images: [external-secrets/external-secrets]
  commands: [external-secrets]
  subcommand: [certcontroller]
parser: cobra
imageHasNoCmd: true
switch:
  default: false
  spellings:
    - {flag: --enable-leader-election}
lease:
  default: 15s
renew:
  default: 10s
retry:
  default: 2s
lockName:
  default: crd-certs-controller
release:
  default: false

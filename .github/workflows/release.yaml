name: Release

on:
  push:
    tags: ["v*.*.*"]
  # A rehearsal: it builds everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: github.ref_type == 'tag'
        run: scripts/release/check-version "$GITHUB_REF_NAME"

  ci:
    needs: version
    uses: ./.github/workflows/ci.yaml

  binary:
    needs: version
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TRIPLE: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --target "$TRIPLE" && rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo TARGET_CC=musl-gcc >> "$GITHUB_ENV"
      - run: cargo build --locked --profile dist --target "$TRIPLE"
      - run: scripts/release/archive "target/$TRIPLE/dist/hustings" "$TRIPLE" dist
      - name: Try the archive
        run: |
          tar -xzf "dist/hustings-$TRIPLE.tar.gz" -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/kubectl-hustings" check manifests/examples/patched.yaml
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: binary-${{ matrix.target }}
          path: dist/*.tar.gz
          if-no-files-found: error
          retention-days: 7

  # Only this job may write, and it compiles nothing, so no dependency's build script runs beside its token.
  publish:
    if: github.event_name == 'push'
    needs: [ci, binary]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write # the release
      packages: write # the image and the chart
      id-token: write # to sign the provenance
      attestations: write # to store it
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum hustings-*.tar.gz > SHA256SUMS
        working-directory: dist

      # buildah, Helm and the attestation all read Docker's credentials.
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - name: Push the image and the chart
        id: push
        run: |
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,} version=${GITHUB_REF_NAME#v}
          scripts/release/package-chart "$registry/hustings" dist
          image=$(scripts/release/push-image "$registry/hustings:$version" dist/image-{amd64,arm64}.tar)
          chart=$(scripts/release/push-chart "dist/hustings-$version.tgz" "$registry/charts")
          printf '%s\n' "registry=$registry" "image=$image" "chart=$chart" >> "$GITHUB_OUTPUT"

      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/SHA256SUMS
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ steps.push.outputs.registry }}/hustings
          subject-digest: ${{ steps.push.outputs.image }}
          push-to-registry: true
          create-storage-record: false
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ steps.push.outputs.registry }}/charts/hustings
          subject-digest: ${{ steps.push.outputs.chart }}
          push-to-registry: true
          create-storage-record: false

      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          options=(--verify-tag --generate-notes)
          if [[ $GITHUB_REF_NAME == *-* ]]; then options+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${options[@]}" dist/hustings-*.tar.gz dist/SHA256SUMS

name: Release

on:
  push:
    tags: ["v[0-9]+.*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The release stays a draft until every part of it exists.
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that the tag is the crates' version
        run: test "v$(cargo pkgid --package cargo-skills | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - uses: taiki-e/create-gh-release-action@v1
        with:
          changelog: CHANGELOG.md
          draft: true
          token: ${{ github.token }}

  programs:
    needs: draft
    strategy:
      matrix:
        include:
          # A bundle is a copy of the program, so a static one runs on any distribution.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      CARGO_PROFILE_RELEASE_STRIP: true
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }} && rustup default 1.95
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/static
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: cargo-skills
          manifest-path: cargo-skills/Cargo.toml
          target: ${{ matrix.target }}
          build-tool: cargo
          include: LICENSE-APACHE,LICENSE-MIT
          checksum: sha256
          token: ${{ github.token }}

  publish:
    needs: programs
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # Cargo builds every crate first, and then publishes each after those that it depends on.
      - run: cargo publish --locked --workspace
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}

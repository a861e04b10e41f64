name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git gh
      - uses: actions/checkout@v4
      - run: chown -R "$(id -u)" .
      - run: utils/bootstrap release
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes build/release/*.deb build/release/*.zip
        env:
          GH_TOKEN: ${{ github.token }}

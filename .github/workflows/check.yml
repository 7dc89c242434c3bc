name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # ./check installs its tools under the names that they have in Debian 12.
    container: debian:12
    timeout-minutes: 45
    env:
      LANG: C.UTF-8
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: ./check
      - run: release/build
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/release

  windows-launcher:
    needs: check
    runs-on: windows-2022
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Compile the example from the archive
        run: |
          Expand-Archive (Get-Item lathe-*.zip) "a folder"
          Set-Location "a folder/lathe-*"
          bin/lathe.cmd examples/primes.ll -filetype=obj -o primes.o
          if (-not (Test-Path primes.o)) { exit 1 }

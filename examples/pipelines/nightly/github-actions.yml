# Bakes every maps/NAME/world.json each night, one job a map. Copy it to .github/workflows/ in the
# repository that holds maps/ and library/, and set two variables there: VEGBAKE_REPOSITORY, as
# owner/name, and VEGBAKE_REF, the tag or commit to build.
name: Nightly vegetation

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  maps:
    runs-on: ubuntu-24.04
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: |
          names=$(printf '%s\n' maps/*/world.json | jq -Rnc '[inputs | split("/")[1]]')
          echo "names=$names" >>"$GITHUB_OUTPUT"

  program:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.VEGBAKE_REPOSITORY }}
          ref: ${{ vars.VEGBAKE_REF }}
      - name: Build vegbake, and pack it with the libraries that a new runner lacks
        run: |
          source tools/setup.sh
          build release vegbake_program
          mkdir program
          cp build/vegbake program
          ldd build/vegbake | awk '$2 == "=>" && $1 !~ /^lib(c|m)\.so/ { print $3 }' | xargs cp -t program
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: program
          retention-days: 1

  bake:
    needs: [maps, program]
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        map: ${{ fromJSON(needs.maps.outputs.names) }}
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - uses: actions/download-artifact@v4
        with:
          name: program
          path: program
      # A saved cache never changes, so each night saves its own and starts from the newest.
      - uses: actions/cache@v4
        with:
          path: cache
          key: vegbake/${{ matrix.map }}/${{ vars.VEGBAKE_REF }}/${{ github.run_id }}
          restore-keys: vegbake/${{ matrix.map }}/${{ vars.VEGBAKE_REF }}/
      - name: Bake
        env:
          MAP: ${{ matrix.map }}
        run: |
          chmod +x program/vegbake
          mkdir out
          LD_LIBRARY_PATH=program program/vegbake bake "maps/$MAP/world.json" -o "out/$MAP.bin" \
            --preview "out/$MAP.png" --report "out/$MAP.json" --cache cache --strict
      # The picture and report of a map that failed a check show why.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: map-${{ matrix.map }}
          path: out

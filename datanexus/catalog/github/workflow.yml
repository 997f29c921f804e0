name: DataNexus

on:
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: ./.github/actions/datanexus
        with:
          workspace: "."
          # A repository variable: the git URL or wheel that your team installs DataNexus from.
          package: ${{ vars.DATANEXUS_PACKAGE }}
        # Pass each secret that datanexus.yaml reads as ${NAME}:
        # env:
        #   DATANEXUS_DATABASE: ${{ secrets.DATANEXUS_DATABASE }}

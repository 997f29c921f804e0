name: Gates

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  unit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/stage
        with:
          target: gate-unit

  integration:
    needs: unit
    runs-on: ubuntu-latest
    services:
      postgres:
        image: postgres:16
        env:
          POSTGRES_PASSWORD: gates
        ports: ["5432:5432"]
        options: --health-cmd pg_isready --health-interval 5s --health-retries 20
      dozerdb:
        image: graphstack/dozerdb:5.26.3.0
        env:
          NEO4J_AUTH: neo4j/gates-password
        ports: ["7687:7687"]
        options: --health-cmd "wget --spider localhost:7474" --health-interval 5s --health-retries 30
    env:
      DATANEXUS_TEST_POSTGRES: postgresql+psycopg://postgres:gates@127.0.0.1:5432/postgres
      DATANEXUS_TEST_BOLT: bolt://127.0.0.1:7687
      DATANEXUS_TEST_BOLT_PASSWORD: gates-password
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/stage
        with:
          target: gate-integration

  competency:
    needs: integration
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/stage
        with:
          target: gate-competency

  end-to-end:
    needs: competency
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/stage
        with:
          target: gate-end-to-end

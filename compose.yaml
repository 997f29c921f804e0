# DataNexus with its ledger in PostgreSQL and its graph in DozerDB. See docs/deployment.md.
services:
  datanexus:
    build: .
    # The folder's owner, since DataNexus writes its cache there.
    user: ${OWNER:-1000:1000}
    volumes:
      - ${WORKSPACE:?Name the folder of the workspace}:/workspace
    environment:
      DATABASE_URL: ${DATABASE_URL:-}
      LEDGER_URL: postgresql://datanexus:${LEDGER_PASSWORD:?Choose a password}@ledger/datanexus
      GRAPH_PASSWORD: ${GRAPH_PASSWORD:?Choose a password of 8 characters or more}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      ledger: {condition: service_healthy}
      graph: {condition: service_healthy}
    stop_grace_period: 35s
    restart: unless-stopped

  ledger:
    image: postgres:17
    environment:
      POSTGRES_USER: datanexus
      POSTGRES_PASSWORD: ${LEDGER_PASSWORD}
    volumes:
      - ledger:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=datanexus]
      interval: 5s
      retries: 20
    restart: unless-stopped

  graph:
    image: graphstack/dozerdb:5.26.3.0
    environment:
      NEO4J_AUTH: neo4j/${GRAPH_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#neo4j/}" "RETURN 1"']
      interval: 10s
      retries: 20
    restart: unless-stopped

volumes:
  ledger:
  graph:

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/datanexus \
    && /opt/datanexus/bin/pip install --no-cache-dir --constraint requirements.txt \
        ".[datahub,duckdb,mysql,neo4j,postgresql,trino]"

FROM python:3.11-slim
COPY --from=build /opt/datanexus /opt/datanexus
ENV PATH=/opt/datanexus/bin:$PATH
RUN useradd --uid 10001 --create-home datanexus && install --directory --owner datanexus /workspace
USER datanexus
WORKDIR /workspace
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["datanexus"]
CMD ["serve", "--host", "0.0.0.0"]

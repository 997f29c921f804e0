# Real PostgreSQL and MariaDB servers, from Debian's packages. The tests start and stop their own, on loopback.

.PHONY: engines test-engines

engines:
	@ls /usr/lib/postgresql/*/bin/initdb /usr/sbin/mariadbd >/dev/null 2>&1 || { \
		$(AS_ROOT) apt-get update && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends postgresql mariadb-server; }

test-engines: $(SETUP) engines
	$(BIN)/pytest -n auto --dist loadfile -m engines

import logging
import re

import pytest
from fastapi.routing import iter_route_contexts

from datanexus.server import guard
from datanexus.server.roles import Needs
from tests.serving import bearer

OPEN = {"/", "/console", "/healthz", "/readyz", "/auth/methods", "/auth/oidc/login", "/auth/oidc/callback"}


def endpoints(app):
    """Each method and path of the route table, with the role that its route asks for."""
    for route in iter_route_contexts(app.routes):
        dependant = getattr(route, "dependant", None)
        needs = [each.call.role for each in dependant.dependencies if isinstance(each.call, Needs)] if dependant else []
        for method in sorted((route.methods or {"GET", "POST"}) - {"HEAD"}):
            if not (method == "GET" and route.path in OPEN) and route.path != "/static":
                yield method, re.sub(r"\{.*?\}", "1", route.path), next(iter(needs), None)


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_every_endpoint_denies_strangers(serve_chain, monkeypatch):
    monkeypatch.setattr(guard, "MAX_STRANGER_REQUESTS_PER_MINUTE", 10_000)
    client = serve_chain()
    revoked = client.nexus.users.add("gone", "admin").token
    client.nexus.users.revoke("gone")
    table = list(endpoints(client.app))
    assert ("POST", "/api/chat", "viewer") in table
    for method, path, _ in [
        *table,
        ("GET", "/no/such/route", None),
        ("POST", "/healthz", None),
        ("PUT", "/static/x", None),
    ]:
        for headers in ({}, bearer("dn_guess"), bearer(revoked), {"Cookie": "datanexus_session=guess"}):
            assert code(client.request(method, path, headers=headers)) == (401, "token_needed"), path


def test_every_endpoint_names_its_role_and_holds_to_it(serve_chain):
    client = serve_chain()
    below = {"steward": client.nexus.users.add("v").token, "admin": client.nexus.users.add("s", "steward").token}
    for method, path, role in endpoints(client.app):
        assert role or path in ("/openapi.json", "/metrics", "/mcp"), path
        if role in below:
            assert code(client.request(method, path, headers=bearer(below[role]))) == (403, "role_needed"), path


@pytest.mark.usefixtures("collector_off")
def test_every_error_has_one_shape(serve_chain):
    client = serve_chain()
    client.headers.update(bearer(client.nexus.users.add("vera").token))
    as_json = {"Content-Type": "application/json"}
    assert code(client.get("/nowhere")) == (404, "not_found")
    assert code(client.get("/api/chat")) == (405, "wrong_method")
    assert code(client.post("/api/chat", json={"question": 1})) == (422, "bad_request")
    assert code(client.post("/api/chat", json={"question": "x" * 5000})) == (400, "question_too_long")
    for body in (b"{", b"\xff\xfe\xfd", b"[" * 100_000, b'{"\\ud800": 1}'):
        assert code(client.post("/api/chat", content=body, headers=as_json)) == (422, "bad_request")
    as_form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert "application/json" in client.post("/api/chat", content=b'{"question": "x"}', headers=as_form).text
    korean = client.get("/nowhere", headers={"Accept-Language": "ko-KR,ko;q=0.9"})
    assert korean.json() == {"error": {"code": "not_found", "message": "없는 주소입니다."}}


def test_an_unforeseen_fault_is_logged_and_not_shown(serve_chain, caplog):
    client = serve_chain()
    client.app.get("/broken")(lambda: {}["private detail"])
    with caplog.at_level(logging.ERROR):
        response = client.get("/broken", headers=bearer(client.nexus.users.add("vera").token))
    assert code(response) == (500, "internal")
    assert response.headers["x-request-id"] in response.text
    assert "private detail" in caplog.text
    assert "private detail" not in response.text


def test_responses_forbid_other_origins_and_caches(serve_chain):
    for path in ("/healthz", "/api/me"):
        headers = serve_chain().get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'self';")
        assert headers["cache-control"] == "no-store"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(serve_chain, chunked):
    client = serve_chain("server: {max_request_kb: 1}")
    headers = bearer(client.nexus.users.add("root", "admin").token) | {"Content-Type": "application/json"}
    body = b'{"question": "%s"}' % (b"x" * 2000)
    response = client.post("/api/chat", content=iter([body]) if chunked else body, headers=headers)
    assert code(response) == (413, "too_large")


def test_only_stewards_may_send_uploads(serve_chain):
    client = serve_chain("server: {max_request_kb: 1, max_upload_mb: 1}")
    viewer, steward = (bearer(client.nexus.users.add(role, role).token) for role in ("viewer", "steward"))
    assert client.post("/nowhere", files={"file": b"x" * 2000}, headers=viewer).status_code == 413
    assert client.post("/nowhere", files={"file": b"x" * 2000}, headers=steward).status_code == 404
    assert client.post("/nowhere", files={"file": b"x" * 2**20}, headers=steward).status_code == 413


def test_each_user_has_a_rate_of_their_own(serve_chain):
    client = serve_chain("server: {requests_per_minute: 2}")
    eager, calm = (bearer(client.nexus.users.add(name).token) for name in ("eager", "calm"))
    responses = [client.get("/api/me", headers=eager) for _ in range(3)]
    assert [each.status_code for each in responses] == [200, 200, 429]
    assert 0 < int(responses[2].headers["retry-after"]) <= 30
    assert client.get("/api/me", headers=calm).status_code == 200


def test_failed_sign_ins_are_slowed_without_shutting_out_users_at_that_address(serve_chain, monkeypatch):
    monkeypatch.setattr(guard, "MAX_STRANGER_REQUESTS_PER_MINUTE", 2)
    client = serve_chain()
    assert [client.get("/api/me", headers=bearer("dn_guess")).status_code for _ in range(3)] == [401, 401, 429]
    assert client.get("/api/me", headers=bearer(client.nexus.users.add("vera").token)).status_code == 200

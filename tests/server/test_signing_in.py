import time
from datetime import timedelta

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet, OctKey
from oidc_provider_mock import run_server_in_thread

from datanexus.errors import AccessError, ProblemsError
from datanexus.server.oidc import SignIn
from datanexus.settings.server import OidcSettings
from datanexus.stores.ledger import users
from datanexus.stores.ledger.schema import now
from tests.engines import free_port
from tests.serving import PATIENCE, bearer

OIDC = """
server:
  public_url: http://testserver
  oidc:
    issuer: {issuer}
    client_id: datanexus
    client_secret: client-secret
    attribute_claims: [region]
    roles: {{viewer: [field], steward: [curators]}}
"""


@pytest.fixture(scope="module")
def provider():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def client(serve_chain, provider):
    return serve_chain(OIDC.format(issuer=provider))


def sent_back(client, provider, subject, **claims):
    """Signs in at the provider, and gives the address to which it returns the browser."""
    httpx.put(f"{provider}/users/{subject}", json=claims, timeout=PATIENCE).raise_for_status()
    form = client.get("/auth/oidc/login").headers["location"]
    return httpx.post(form, data={"sub": subject}, timeout=PATIENCE).headers["location"]


def test_a_token_opens_a_session_that_needs_its_csrf_header(serve_chain):
    client = serve_chain()
    opened = client.post("/auth/session", headers=bearer(client.nexus.users.add("vera").token))
    assert {"HttpOnly", "SameSite=lax"} <= set(opened.headers["set-cookie"].split("; "))
    me = client.get("/api/me").json()
    assert (me["name"], me["role"], me["csrf_token"]) == ("vera", "viewer", opened.json()["csrf_token"])
    for forged in ({}, {"X-CSRF-Token": "guess"}):
        assert client.delete("/auth/session", headers=forged).json()["error"]["code"] == "csrf"
    session = client.cookies["datanexus_session"]
    assert client.delete("/auth/session", headers={"X-CSRF-Token": me["csrf_token"]}).status_code == 204
    assert client.get("/api/me", headers={"Cookie": f"datanexus_session={session}"}).status_code == 401


def test_a_session_ends_with_its_token_and_cannot_renew_itself(serve_chain):
    client = serve_chain()
    grant = client.nexus.users.add("vera")
    client.post("/auth/session", headers=bearer(grant.token))
    assert client.post("/auth/session", headers=bearer(client.cookies["datanexus_session"])).status_code == 401
    client.nexus.users.revoke("vera", grant.id)
    assert client.get("/api/me").status_code == 401


def test_a_session_expires(serve_chain, monkeypatch):
    client = serve_chain()
    client.post("/auth/session", headers=bearer(client.nexus.users.add("vera").token))
    monkeypatch.setattr(users, "now", lambda: now() + timedelta(hours=13))
    assert client.get("/api/me").status_code == 401


def test_the_cookie_is_secure_behind_https(serve_chain):
    client = serve_chain("server: {public_url: 'https://nexus.example.com'}")
    opened = client.post("/auth/session", headers=bearer(client.nexus.users.add("vera").token))
    assert "Secure" in opened.headers["set-cookie"]


def test_the_providers_groups_give_the_role_at_each_sign_in(client, provider):
    assert client.get("/auth/methods").json() == {"token": True, "oidc": True}
    back = sent_back(client, provider, "s1", email="nora@example.com", groups=["field", "curators"], region="north")
    assert client.get(back).headers["location"] == "/"
    me = client.get("/api/me").json()
    assert (me["name"], me["role"], me["attributes"]) == ("nora@example.com", "steward", {"region": ["north"]})

    client.get(sent_back(client, provider, "s1", email="renamed@example.com", groups=["field"]))
    me = client.get("/api/me").json()
    assert (me["name"], me["role"], me["attributes"]) == ("nora@example.com", "viewer", {})

    assert client.get(sent_back(client, provider, "s1", groups=["alumni"])).json()["error"]["code"] == "no_role"
    assert client.get("/api/me").status_code == 401


def test_a_sign_in_cannot_take_over_a_user_or_revive_a_disabled_one(client, provider):
    client.nexus.users.add("root@example.com", "admin")
    taken = client.get(sent_back(client, provider, "s2", email="root@example.com", groups=["field"]))
    assert taken.json()["error"]["code"] == "name_held"
    client.get(sent_back(client, provider, "s3", email="dan@example.com", groups=["field"]))
    client.nexus.users.change("dan@example.com", disabled=True)
    assert client.get(sent_back(client, provider, "s3", groups=["field"])).status_code == 403


def test_a_sign_in_works_once_and_only_in_the_browser_that_began_it(client, provider):
    back = sent_back(client, provider, "s4", groups=["field"])
    attempt = {"Cookie": f"datanexus_sign_in={client.cookies['datanexus_sign_in']}"}
    client.cookies.clear()
    assert client.get(back).json()["error"]["code"] == "sign_in_stale"
    client.get("/auth/oidc/login")
    assert client.get(back).json()["error"]["code"] == "sign_in_stale"
    assert client.get(back, headers=attempt).status_code == 303
    assert client.get(back, headers=attempt).json()["error"]["code"] == "sign_in_refused"


def test_a_provider_that_is_down_or_missing_is_named(serve_chain):
    assert serve_chain().get("/auth/oidc/login").json()["error"]["code"] == "no_oidc"
    client = serve_chain(OIDC.format(issuer=f"http://127.0.0.1:{free_port()}"))
    assert client.get("/auth/oidc/login").json()["error"]["code"] == "provider_failed"
    with pytest.raises(ProblemsError, match="https"):
        serve_chain(OIDC.format(issuer="http://id.example.com"))


KEY = ECKey.generate_key(parameters={"kid": "1"})


@pytest.mark.parametrize(
    ("changed", "algorithm", "key"),
    [
        ({"iss": "https://other.example.com"}, "ES256", KEY),
        ({"aud": "another client"}, "ES256", KEY),
        ({"aud": ["datanexus", "other"], "azp": "other"}, "ES256", KEY),
        ({"nonce": "replayed"}, "ES256", KEY),
        ({"exp": 1}, "ES256", KEY),
        ({}, "ES256", ECKey.generate_key()),
        ({}, "HS256", OctKey.generate_key()),
    ],
)
def test_an_id_token_must_be_whole_fresh_and_ours(changed, algorithm, key):
    issuer, keys = "https://id.example.com", KeySet([KEY]).as_dict(private=False)
    attempt = SignIn(OidcSettings(issuer=issuer, client_id="datanexus", roles={}), "", "secret")
    claims = {"iss": issuer, "aud": "datanexus", "sub": "s", "nonce": attempt.nonce, "exp": int(time.time()) + 600}
    assert attempt.verified(jwt.encode({"alg": "ES256", "kid": "1"}, claims, KEY), keys, issuer) == claims
    with pytest.raises(AccessError):
        attempt.verified(jwt.encode({"alg": algorithm, "kid": "1"}, claims | changed, key), keys, issuer)

"""OpenID Connect's authorisation code flow, with PKCE."""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any
from urllib.parse import quote_plus

import httpx
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from datanexus.errors import AccessError, ServiceError
from datanexus.settings.server import OidcSettings

PROVIDER_SECONDS = 10
CLOCK_SKEW_SECONDS = 60
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]


class SignIn:
    """One attempt. Its state, nonce and verifier all derive from a secret in the browser's cookie."""

    def __init__(self, oidc: OidcSettings, redirect_uri: str, secret: str) -> None:
        self._oidc = oidc
        self._redirect_uri = redirect_uri
        self._state, self.nonce, self._verifier = (
            hmac.new(secret.encode(), use, "sha256").hexdigest() for use in (b"state", b"nonce", b"verifier")
        )

    def start(self) -> str:
        """Where to send the browser."""
        request = {
            "response_type": "code",
            "client_id": self._oidc.client_id,
            "redirect_uri": self._redirect_uri,
            "scope": " ".join(dict.fromkeys(("openid", *self._oidc.scopes))),
            "state": self._state,
            "nonce": self.nonce,
            "code_challenge": urlsafe_b64encode(sha256(self._verifier.encode()).digest()).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        with self._provider() as (_, endpoints):
            return str(httpx.URL(endpoints["authorization_endpoint"]).copy_merge_params(request))

    def finish(self, code: str, state: str) -> dict[str, Any]:
        """The claims of the verified ID token."""
        if not hmac.compare_digest(state.encode(), self._state.encode()):
            raise AccessError("server.sign_in_stale")
        with self._provider() as (http, endpoints):
            id_token = self._exchange(http, endpoints["token_endpoint"], code)
            keys = http.get(endpoints["jwks_uri"]).raise_for_status().json()
            return self.verified(id_token, keys, endpoints["issuer"])

    def verified(self, id_token: str, keys: Any, issuer: str) -> dict[str, Any]:
        expected = jwt.JWTClaimsRegistry(
            leeway=CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": issuer},
            aud={"essential": True, "value": self._oidc.client_id},
            azp={"value": self._oidc.client_id},
            nonce={"essential": True, "value": self.nonce},
            sub={"essential": True},
            exp={"essential": True},
        )
        try:
            claims = jwt.decode(id_token, KeySet.import_key_set(keys), _ALGORITHMS).claims
            expected.validate(claims)
        except JoseError as error:
            raise AccessError("server.sign_in_refused", cause=error.error) from None
        return claims

    def _exchange(self, http: httpx.Client, endpoint: str, code: str) -> str:
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": self._redirect_uri}
        form["code_verifier"] = self._verifier
        if secret := self._oidc.client_secret:
            credentials = (quote_plus(self._oidc.client_id), quote_plus(secret.get_secret_value()))
            reply = http.post(endpoint, data=form, auth=credentials)
        else:
            reply = http.post(endpoint, data=form | {"client_id": self._oidc.client_id})
        if reply.is_client_error:
            raise AccessError("server.sign_in_refused", cause=reply.json().get("error"))
        return str(reply.raise_for_status().json()["id_token"])

    @contextmanager
    def _provider(self) -> Iterator[tuple[httpx.Client, dict[str, str]]]:
        issuer = self._oidc.issuer.rstrip("/")
        try:
            with httpx.Client(timeout=PROVIDER_SECONDS) as http:
                endpoints = http.get(f"{issuer}/.well-known/openid-configuration").raise_for_status().json()
                if endpoints["issuer"].rstrip("/") != issuer:
                    raise ServiceError("server.provider_failed", cause=f"issuer {endpoints['issuer']}")
                yield http, endpoints
        except (httpx.HTTPError, ValueError, KeyError) as error:
            raise ServiceError("server.provider_failed", cause=str(error).partition("\n")[0]) from None

"""Stands in for DataHub's server, which needs Docker. All that it stores or sends passes through the SDK's classes."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from threading import Condition
from urllib.parse import parse_qs, urlsplit

from tests.serving import in_thread

from datanexus.stores.datahub import entity_type  # isort: skip  (it turns the SDK's telemetry off)

from datahub.emitter.serialization_helper import post_json_transform
from datahub.metadata import schema_classes as models

TOKEN = "datahub-token"
TERM, NODE = "urn:li:glossaryTerm:", "urn:li:glossaryNode:"


def info(name, definition="", node=None, **properties):
    return models.GlossaryTermInfoClass(
        definition=definition, termSource="INTERNAL", name=name, parentNode=node, customProperties=properties
    )


def change_log(urn, aspect, time):
    """A `MetadataChangeLog` as JSON. With no aspect, the entity's hard deletion."""
    return models.MetadataChangeLogClass(
        entityType=entity_type(urn),
        entityUrn=urn,
        changeType="UPSERT" if aspect else "DELETE",
        aspectName=aspect.get_aspect_name() if aspect else entity_type(urn) + "Key",
        aspect=aspect and models.GenericAspectClass(json.dumps(aspect.to_obj()).encode(), "application/json"),
        created=models.AuditStampClass(time, "urn:li:corpuser:steward"),
    ).to_obj()


class DataHub:
    def __init__(self):
        self.url = ""
        self.entities = {}
        self.log = []
        self.unindexed = set()
        self.page_size = 3
        self.before_reply = lambda path, body: None
        """May give an HTTP status with which to fail."""
        self._written = Condition()

    def put(self, urn, *aspects):
        for aspect in aspects:
            assert aspect.validate()
            self.entities.setdefault(urn, {})[aspect.get_aspect_name()] = aspect
            self._note(urn, aspect)
        return self.log[-1]

    def delete(self, urn):
        del self.entities[urn]
        self._note(urn, None)
        return self.log[-1]

    def _note(self, urn, aspect):
        with self._written:
            self.log.append(change_log(urn, aspect, len(self.log) + 1))
            self._written.notify_all()

    def reply(self, path, query, body):
        if path == "/api/graphql":
            return self._scroll(body["variables"])
        if path.endswith("/batchGet"):
            return [self._entity(each) for each in body if each["urn"] in self.entities]
        if path == "/aspects" and query["action"] == "ingestProposalBatch":
            for each in body["proposals"]:
                proposal = models.MetadataChangeProposalClass.from_obj(post_json_transform(each))
                value = json.loads(proposal.aspect.value)
                self.put(proposal.entityUrn, models.ASPECT_NAME_MAP[proposal.aspectName].from_obj(value))
            return {}
        return self._poll(query) if path == "/openapi/v1/events/poll" else None

    def _scroll(self, variables):
        types = {name.replace("_", "").lower() for name in variables["types"]}
        urns = sorted(
            urn
            for urn, aspects in self.entities.items()
            if entity_type(urn).lower() in types and urn not in self.unindexed and urn > (variables["scrollId"] or "")
            if not ("status" in aspects and aspects["status"].removed)
        )
        page = urns[: min(self.page_size, variables["batchSize"])]
        results = [{"entity": {"urn": urn}} for urn in page]
        following = page[-1] if len(urns) > len(page) else None
        return {"data": {"scrollAcrossEntities": {"nextScrollId": following, "searchResults": results}}}

    def _entity(self, wanted):
        aspects = self.entities[wanted["urn"]]
        return {"urn": wanted["urn"], **{name: {"value": aspects[name].to_obj()} for name in wanted if name in aspects}}

    def _poll(self, query):
        with self._written:
            start = int(query.get("offsetId", len(self.log)))
            self._written.wait_for(lambda: len(self.log) > start, float(query["pollTimeoutSeconds"]))
            logs = self.log[start : start + int(query["limit"])]
        events = [{"contentType": "application/json", "value": json.dumps(each)} for each in logs]
        return {"offsetId": str(start + len(logs)), "count": len(logs), "events": events}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hub, url = self.server.hub, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        status = 401 if self.headers.get("Authorization") != f"Bearer {TOKEN}" else hub.before_reply(url.path, body)
        reply = {} if status else hub.reply(url.path, {key: each[0] for key, each in parse_qs(url.query).items()}, body)
        self.send_response(status or (404 if reply is None else 200))
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def running():
    with in_thread(_Handler) as server:
        server.hub = DataHub()
        server.hub.url = server.url
        server.handle_error = lambda *_: None
        yield server.hub

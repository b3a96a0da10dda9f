"""These tests leave their rows behind, so a second run on the same database would fail."""

import json
import threading
from http.client import HTTPConnection

import pytest
from stock import api


@pytest.fixture(autouse=True)
def server():
    with api.listen() as listening:
        threading.Thread(target=listening.serve_forever, args=[0.01], daemon=True).start()
        yield
        listening.shutdown()


def call(method, sku, pieces=None):
    connection = HTTPConnection("127.0.0.1", 8080, timeout=2)
    connection.request(method, f"/articles/{sku}", None if pieces is None else json.dumps({"pieces": pieces}))
    with connection.getresponse() as response:
        return response.status, json.load(response)


def test_an_article_is_added_once():
    assert call("PUT", "nail") == (201, {"pieces": 0, "sold": 0, "reorder": False})
    assert call("PUT", "nail")[0] == 409


def test_an_unknown_article_is_not_found():
    assert call("GET", "unicorn")[0] == 404


def test_sales_lead_to_a_reorder():
    call("PUT", "screw")
    call("POST", "screw", 20)
    assert call("POST", "screw", -8) == (200, {"pieces": 12, "sold": 8, "reorder": False})
    assert call("POST", "screw", -10) == (200, {"pieces": 2, "sold": 18, "reorder": True})


def test_stock_is_never_negative():
    call("PUT", "hinge")
    assert call("POST", "hinge", -3)[0] == 409
    assert call("GET", "hinge")[1]["pieces"] == 0

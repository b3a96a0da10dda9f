"""The HTTP side."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

from stock import store

PORT = 8080


def answer(method: str, sku: str, body: bytes) -> tuple[int, dict[str, object]]:
    with store.connect() as db:
        try:
            if method == "PUT":
                store.add(db, sku)
            elif method == "POST":
                store.move(db, sku, json.loads(body)["pieces"])
            return 201 if method == "PUT" else 200, store.describe(db, sku)
        except store.RefusedError as refusal:
            return refusal.status, {}


class Handler(BaseHTTPRequestHandler):
    timeout = 1  # The server has one thread, which a stalled client must not keep.

    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        status, reply = answer(self.command, self.path.removeprefix("/articles/"), body)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_PUT = do_POST = serve


def listen() -> HTTPServer:
    return HTTPServer(("127.0.0.1", PORT), Handler)

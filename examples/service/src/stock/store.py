"""The rows."""

import os

from pg8000.native import Connection

REORDER_BELOW = 5


class RefusedError(Exception):
    """A request that the stock can't meet."""

    def __init__(self, status: int) -> None:
        self.status = status


def connect() -> Connection:
    env = os.environ
    return Connection(env["PGUSER"], host=env["PGHOST"], port=int(env["PGPORT"]), database=env["PGDATABASE"])


def add(db: Connection, sku: str) -> None:
    if not db.run("INSERT INTO article VALUES (:sku, 0) ON CONFLICT DO NOTHING RETURNING sku", sku=sku):
        raise RefusedError(409)


def pieces_of(db: Connection, sku: str) -> int:
    rows = db.run("SELECT pieces FROM article WHERE sku = :sku", sku=sku)
    if not rows:
        raise RefusedError(404)
    return int(rows[0][0])


def move(db: Connection, sku: str, pieces: int) -> None:
    """Takes pieces in, or out if their number is negative."""
    if pieces == 0:
        raise RefusedError(400)
    left = pieces_of(db, sku) + pieces
    if left < 0:
        raise RefusedError(409)
    db.run("UPDATE article SET pieces = :left WHERE sku = :sku", left=left, sku=sku)
    db.run("INSERT INTO movement (sku, pieces) VALUES (:sku, :pieces)", sku=sku, pieces=pieces)


def describe(db: Connection, sku: str) -> dict[str, object]:
    pieces = pieces_of(db, sku)
    movements = db.run("SELECT pieces FROM movement WHERE sku = :sku ORDER BY id", sku=sku)
    sold = sum(-moved for (moved,) in movements if moved < 0)
    return {"pieces": pieces, "sold": sold, "reorder": pieces < REORDER_BELOW and sold > 0}

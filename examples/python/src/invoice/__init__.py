"""Totals and due dates of invoices. Amounts are in cents."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

log = logging.getLogger(__name__)

BULK_QUANTITY = 100
PAYMENT_TERM = timedelta(days=30)


@dataclass(frozen=True)
class Line:
    price: int
    quantity: int = 1

    @property
    def amount(self):
        full = self.price * self.quantity
        return full - full // 10 if self.quantity >= BULK_QUANTITY else full


def total(lines):
    if not lines:
        raise ValueError("an invoice needs a line")
    log.debug("adding up %d lines", len(lines))
    return sum(line.amount for line in lines)


def due_date(sent: datetime, customer_zone):
    return (sent.astimezone(customer_zone) + PAYMENT_TERM).date()

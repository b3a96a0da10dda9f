"""Runs a suite on the fast path: traced, with a mutant on, or as a server of forks."""

from __future__ import annotations

import os
from typing import Any

from .. import ahead, forking
from ..baseline import Baseline
from ..hazards import Holdings
from ..probe import Probe
from ..request import Request
from ..tracer import Tracer
from .driver import Driver
from .recorder import Recorder


class FastDriver(Driver):
    def __init__(self, request: Request, program: list[str]) -> None:
        super().__init__(request)
        self.baseline: Baseline | None = None
        self.tracer: Tracer | None = None
        self.probe: Probe | None = None
        self.serve_at = request.serve_at
        self.is_configured = self.early_hazard = False
        if request.before and request.program == program:
            ahead.work(request)
            self.holdings = Holdings()
            ahead.just_before(request.before, self.fork_at_site)
        elif request.trace:
            self.tracer = self.baseline = Baseline(request)
            self.baseline.notes["Program"], self.baseline.reports = program, False
        elif not request.serve_at:
            forking.limit_steps(request.step_limit)

    def fork_at_site(self) -> None:
        if self.holdings.grew():
            os._exit(1)
        self.fork()

    def fork(self) -> None:
        """Serve trials, and return in the fork of each, with its mutant on."""
        if not self.request.before:
            ahead.work(self.request)
        server = forking.Server(self.request)
        trial = server.next_trial()
        self.serve_at = ""
        self.request.tests, self.request.fail_fast, self.request.trace = trial.tests, trial.fail_fast, trial.trace
        self.tracer, self.probe = Tracer() if trial.trace else None, server.probe(trial)

    def configured(self) -> None:
        if self.is_configured:
            return
        self.is_configured = True
        if self.baseline:
            self.baseline.configured()
            self.early_hazard = self.baseline.hazards.found()
        if self.serve_at == "configured":
            self.fork()

    def loaded(self, recorder: Recorder, tests: dict[str, Any]) -> None:
        self.configured()
        if self.baseline:
            self.end_baseline_setup(self.baseline)
        if self.serve_at == "loaded" and not recorder.failed:
            self.fork()
        elif self.serve_at:
            os._exit(1)
        if tracer := self.tracer:
            recorder.before_test, recorder.after_test = lambda: tracer.begin_test(after_own_setup=True), lambda _: tracer.end_test()
        elif probe := self.probe:
            picked, successors = set(self.request.tests), dict(zip(tests, list(tests)[1:]))
            followed_by_others = {id(tests[name]) for name in picked & tests.keys() if successors.get(name) not in picked}
            recorder.after_test = lambda test: probe.look() if id(test) in followed_by_others else None

    def end_baseline_setup(self, baseline: Baseline) -> None:
        baseline.loaded()
        baseline.hazards.stop()
        baseline.reports = True
        if self.django.databases:
            # A trial that makes the databases also repeats whatever came with that.
            baseline.notes["Databases"] = "kept" if baseline.notes["Hazard"] else self.django.databases
            baseline.notes["Hazard"] = self.early_hazard

    def ran(self, recorder: Recorder) -> None:
        if self.probe and not recorder.failed:
            self.probe.look()
            self.probe.report()
        # The whole suite runs to the end of its process, which can still fail it. Django must drop a database that would stay.
        if not self.baseline and (recorder.failed or self.request.tests) and self.django.databases != "kept":
            os._exit(int(recorder.failed))

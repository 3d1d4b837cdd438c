"""Run a command on a Prefect cron schedule, until this process is stopped."""

import json
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple, NoReturn

from flows.child import Child
from flows.prefect_api import no_proxy_for_loopback, require_server, start_server, without_telemetry
from pipeline.store.manifest import Owner

# The command may hold a secret, so it does not go to Prefect as a parameter.
COMMAND_VARIABLE = "EDGEBOOK_SCHEDULED_COMMAND"


class Deployment(NamedTuple):
    name: str
    description: str
    cron: str
    timezone: str


def serve(deployment: Deployment, command: list[str], say: Callable[[str], object]) -> NoReturn:
    without_telemetry()
    from prefect.settings import get_current_settings

    with ExitStack() as stack:
        children, settings = [], get_current_settings()
        environment = {COMMAND_VARIABLE: json.dumps([command, Owner.this_process().model_dump()])}
        if settings.api.url:
            require_server(settings.api.url)
            page = settings.ui_url or settings.api.url
        else:
            say("starting a Prefect server")
            stack.enter_context(no_proxy_for_loopback())
            children.append(server := start_server(whole=True))
            stack.callback(server.stop)
            environment["PREFECT_API_URL"] = server.answer()
            environment["PREFECT_CLIENT_MAX_RETRIES"] = "1"  # if it is gone it will not come back
            page = server.answer().removesuffix("/api")
        runner = Child(
            "Prefect runner",
            "flows.schedule_runner",
            (deployment, bool(settings.api.url)),
            os.environ | environment,
            for_user=True,
            quiet=False,
        )
        stack.callback(runner.stop)
        runner.answer()
        when = f'"{deployment.cron}" ({deployment.timezone})'
        say(f"serving {deployment.name} on {when}; Prefect is at {page.rpartition('@')[2]}")
        while True:
            for child in (*children, runner):
                child.require_alive()
            time.sleep(0.5)

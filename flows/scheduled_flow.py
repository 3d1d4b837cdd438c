"""The flow that a schedule starts. A new process each night sees an edited list, or an upgrade."""

import json
import os
import subprocess

from prefect import State, flow, get_run_logger
from prefect.states import Completed, Failed

from flows.schedule import COMMAND_VARIABLE


@flow(name="edgebook-nightly")
def run_command() -> State[None]:
    with subprocess.Popen(
        json.loads(os.environ[COMMAND_VARIABLE]),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as command:
        for line in command.stdout or ():
            print(line, end="", flush=True)
            get_run_logger().info("%s", line.rstrip())
    return Failed(message="drift or a failure; see the log") if command.returncode else Completed()

"""moto's S3 server, as a process of its own."""

import os
from contextlib import contextmanager
from uuid import uuid4

import httpx

from tests.helpers import background, free_port, is_listening, wait_until

SECRET = "a-secret-that-must-not-be-stored"
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "a-key-id-for-the-tests",
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


@contextmanager
def server(host="127.0.0.1"):
    port = free_port()
    with background("moto.server", "--host", host, "--port", port):
        wait_until(lambda: is_listening(port, host))
        yield f"http://{host}:{port}"


def new_bucket(endpoint):
    name = f"bucket-{uuid4().hex}"
    httpx.put(f"{endpoint}/{name}", trust_env=False, timeout=60).raise_for_status()
    return f"s3://{name}"

"""Stands in for the worker's main loop: runs each line it is sent, and answers with `result`."""

import json


def main(fd):
    names = {}
    with open(fd, "rb", closefd=False) as requests, open(fd, "wb", 0) as answers:
        for line in requests:
            names["result"] = None
            try:
                exec(json.loads(line), names)
                answer = {"result": names["result"]}
            except (OSError, ImportError, RuntimeError) as error:
                answer = {"error": f"{type(error).__name__}: {error}"}
            answers.write(json.dumps(answer).encode() + b"\n")

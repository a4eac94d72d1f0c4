"""Work for a pool, which misbehaves on request. It is a module of its own so that a worker can import it."""

import os
import time


def carry_out(tasks):
    for task in tasks:
        if task == "crash":
            os._exit(9)
        if task == "kill":
            os.kill(os.getpid(), 9)
        if task == "eat":
            tasks = [b"x" * 300_000_000]
        if task in ("hang", "eat"):
            time.sleep(3600)
        if task == "print":
            print("noise on standard output", flush=True)
        if task == "raise":
            raise ValueError("as asked")
    return [task.upper() for task in tasks]

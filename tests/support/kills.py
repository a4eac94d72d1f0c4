"""What a kill would leave at each file operation, gathered in one run."""

import os
import shutil
from contextlib import ExitStack
from unittest.mock import patch

_OPERATIONS = ("rename", "replace", "unlink", "rmdir", "link", "symlink", "mkdir", "fsync")
_NEVER_READ = {"staging", ".snapshot.json.draft"}


def states_during(action, folder, copies):
    """Copies of `folder` from before each operation. Of those that differ only in drafts, one is enough."""
    states, busy = {}, []

    def copy_state():
        files = (path for path in folder.rglob("*") if path.is_file() and _NEVER_READ.isdisjoint(path.parts))
        state = frozenset((path, path.stat().st_size) for path in files)
        if state not in states:
            states[state] = shutil.copytree(folder, copies / str(len(states)), symlinks=True)

    def watched(operation):
        def watching(*arguments, **keywords):
            if not busy:
                busy.append(True)
                copy_state()
                busy.clear()
            return operation(*arguments, **keywords)

        return watching

    with ExitStack() as stack:
        for name in _OPERATIONS:
            stack.enter_context(patch.object(os, name, watched(getattr(os, name))))
        action()
    return list(states.values())

"""Loading pickled arrays and devices, in a process that may be unable to use them."""

from __future__ import annotations

import os
import sys
from typing import Any, NoReturn

_IMPORTER = os.getpid()


def _stand_in(reason: str) -> object:
    """An object that raises the reason at any use that an array or a device has."""

    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise RuntimeError(reason)

    # Python looks for operators and protocols on the class, and not through __getattr__.
    special = {name for name in dir(sys.modules["ndcl"].ndarray) if name.startswith("__")}
    special -= {"__slots__", "__weakref__", "__module__", *dir(object)}
    special |= {f"__{name}__" for name in ("getattr", "str", "eq", "ne", "lt", "le", "gt", "ge")}
    return type("Unusable", (), dict.fromkeys(special, refuse))()


def load(maker: str, value: Any) -> Any:
    """Pickles name this function, and one of the package's own for it to call.

    A forked child gets its error later. A worker of multiprocessing that cannot load its task
    dies, and its pool then waits for ever, but an error in the task itself reaches the caller.
    """
    try:
        return getattr(sys.modules["ndcl"], maker)(value)
    except RuntimeError as error:
        if os.getpid() == _IMPORTER:
            raise
        return _stand_in(str(error))

"""Two ways to plant a fault. One that no longer applies leaves the numbers right or crashes, and its test fails.

A hook wraps a call that main.py makes, by its name alone, so it holds however the compiler writes that call.
"""

import importlib
import inspect
import re
from functools import reduce, wraps
from typing import NamedTuple

KEPT = {}


class Edit(NamedTuple):
    file: str
    pattern: str
    replacement: str

    def plant(self, bundle, name):
        text, count = re.subn(self.pattern, self.replacement, (bundle / self.file).read_text())
        assert count, f"{self.file} has changed, and the pattern of `{name}` must follow"
        (bundle / self.file).write_text(text)


class Hook:
    """`instead(right, *args, **kwargs)` takes the place of each of `targets`, such as "runtime.job:Job.fix_gauge"."""

    def __init__(self, targets, instead):
        self.targets, self.instead = targets.split(), instead

    def plant(self, bundle, name):
        main = bundle / "main.py"
        main.write_text(f"from tests.verify.faults import install\n\ninstall({name!r})\n{main.read_text()}")

    def install(self):
        for target in self.targets:
            module, path = target.split(":")
            *owners, name = path.split(".")
            owner = reduce(getattr, owners, importlib.import_module(module))
            setattr(owner, name, self._wrapped(getattr(owner, name)))

    def _wrapped(self, right):
        return wraps(right)(lambda *args, **kwargs: self.instead(right, *args, **kwargs))


def argument(targets, change):
    """`change` names the arguments that it reads, and returns a new value for the first of them."""
    names = list(inspect.signature(change).parameters)

    def instead(right, *args, **kwargs):
        call = inspect.signature(right).bind(*args, **kwargs)
        call.arguments[names[0]] = change(*(call.arguments[name] for name in names))
        return right(*call.args, **call.kwargs)

    return Hook(targets, instead)


def result(targets, change):
    return Hook(targets, lambda right, *args, **kwargs: change(right(*args, **kwargs)))


def keep(name, value):
    KEPT[name] = value
    return value


def first(value):
    """The value of the first call, at each call."""
    return KEPT.setdefault("first", value)

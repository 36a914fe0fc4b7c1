"""A file for each kind of measurement or source. `physics/` and `verify/reference/` have one of the same name."""

import importlib
import pkgutil
from typing import Any


def kind_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def kind_file(package: str, kind: str) -> Any:
    """The module that a package has for this kind. It is the only way in which anything asks for one."""
    return importlib.import_module(f"{package}.{kind}")

"""Gives a checkout's top-level `proofs/` the name that it has in a wheel. Each module is loaded only once."""

import sys
from importlib import import_module
from pkgutil import iter_modules

_package = import_module("proofs")
for _module in iter_modules(_package.__path__):
    sys.modules[f"{__name__}.{_module.name}"] = import_module(f"proofs.{_module.name}")
sys.modules[__name__] = _package

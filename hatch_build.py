"""Puts `spec/` and `proofs/` inside the package. An editable install finds them in the checkout instead."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Folders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"] = {name: f"patchwork_ref/{name}" for name in ("spec", "proofs")}

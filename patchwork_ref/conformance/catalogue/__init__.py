"""All that the runner knows of each rule: its goals, and the known ways to break it.

There is a file for each section of the specification. `enumerated/` has the goals that come by the thousand.
"""

from importlib import import_module

from patchwork_ref.formats.rulebook import SECTIONS

# In the specification's order, which settles ties between equally good explanations.
for _module in (*SECTIONS, "enumerated"):
    import_module(f"{__name__}.{_module}")

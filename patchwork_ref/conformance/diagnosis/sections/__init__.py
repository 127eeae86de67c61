"""All that the runner knows of each rule, a file for each section of the specification."""

from importlib import import_module

from patchwork_ref.formats.rulebook import SECTIONS

# In the specification's order, which settles ties between equally good explanations.
for _section in SECTIONS:
    import_module(f"{__name__}.{_section}")

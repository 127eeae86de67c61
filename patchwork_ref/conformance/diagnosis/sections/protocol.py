"""The protocol. Breaches name themselves, and `history.py` finds the rest."""

from patchwork_ref.conformance.diagnosis.knowledge import needed, once, sign

for _name in ("answers", "flush", "stays-up", "one-line", "reply-fields", "repeatable"):
    needed(f"protocol.{_name}", sign("reply", "turn", sides=once))
needed("protocol.player-numbers", sign("reply", "overtakes"))
needed("protocol.game-unchanged", sign("question", sides=once))
needed("protocol.exits", sign("exit", sides=once))
needed("protocol.undo", sign("undo", sides=once))

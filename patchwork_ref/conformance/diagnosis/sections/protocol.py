"""The protocol. Breaches name themselves, and `history.py` finds the rest."""

from patchwork_ref.conformance.diagnosis.knowledge import once, shown, sign

for _name in ("answers", "flush", "stays-up", "one-line", "reply-fields", "repeatable"):
    shown(f"protocol.{_name}", sign("reply", "turn", sides=once))
shown("protocol.player-numbers", sign("reply", "overtakes"))
shown("protocol.game-unchanged", sign("question", sides=once))
shown("protocol.exits", sign("exit", sides=once))
shown("protocol.undo", sign("undo", sides=once))

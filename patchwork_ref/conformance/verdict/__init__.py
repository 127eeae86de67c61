"""From traces to the wrong replies, each rule's status and the exit status.

This is the part of `check` that has to be trusted. It has no weight, price or threshold, and it believes nothing that
the diagnosis says without comparing it with the replies. Start reading at `judge` in `status.py`.
"""

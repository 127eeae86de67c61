"""The classes of faults that the suite tries in full, a goal for each member. See `docs/what-a-pass-covers.md`."""

from patchwork_ref.conformance.catalogue.enumerated import moves, orders, squares, track

CLASSES = {
    "cases of placements and prices": moves.ALL,
    "cells of the squares": squares.ALL,
    "moves along the track": track.ALL,
    "orders of requests": orders.ALL,
}
BY_NAME = {goals.name: goals for members in CLASSES.values() for goals in members}

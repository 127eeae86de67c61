"""`nth_set_bit`, by which a list of moves is indexed, run on an unknown integer."""

import z3

from patchwork_ref.game import lanes

from ..model import Term
from ..obligations import NotProved, Obligation
from .following import Follower
from .paths import CannotFollow, Claims, Explorer, goals_of
from .unknowns import Number, Unknown, term_of

INDEX = z3.Int("any index")
# The place of the integer's set bit that has `INDEX` others below it.
WANTED = z3.Int("the set bit that is wanted")


def _set_below(place: int) -> Term:
    """How many of the integer's bits below that place are set."""
    return z3.Int(f"set below {place}") if place else z3.IntVal(0)


class Stretch(Unknown):
    """The bits of the integer from `start` to below `stop`, shifted down to the lowest place."""

    def __init__(self, explorer: Explorer, start: int, stop: int) -> None:
        self.explorer, self._start, self._stop = explorer, min(start, stop), stop

    def __and__(self, mask: int) -> "Stretch":
        if type(mask) is not int or mask < 0 or mask & (mask + 1):
            raise CannotFollow("a mask of anything but the lowest bits")
        return Stretch(self.explorer, self._start, min(self._stop, self._start + mask.bit_length()))

    def __rshift__(self, places: int) -> "Stretch":
        if type(places) is not int or places < 0:
            raise CannotFollow("a shift by anything but a constant")
        return Stretch(self.explorer, self._start + places, self._stop)

    def bit_count(self) -> Number:
        return Number(self.explorer, _set_below(self._stop) - _set_below(self._start))


class SetBitsTable(Unknown):
    """The places of the set bits of every number with up to `width` bits."""

    def __init__(self, real: list[tuple[int, ...]]) -> None:
        if type(real) is not list or real != list(map(_places_set, range(len(real)))):
            raise NotProved("the table of set bits is wrong")
        self._width = len(real).bit_length() - 1

    def __getitem__(self, bits: Stretch) -> "SetBits":
        if bits._stop - bits._start > self._width:
            raise CannotFollow("a number that may lie beyond the table of set bits")
        return SetBits(bits)


class SetBits(Unknown):
    """The places of a stretch's set bits. Only that of the wanted one may be looked up."""

    def __init__(self, bits: Stretch) -> None:
        self._bits = bits

    def __getitem__(self, index: Number) -> Number:
        bits = self._bits
        is_wanted = bits.explorer.decide(_set_below(bits._start) + term_of(index) == INDEX)
        if not (is_wanted and 0 <= index < bits.bit_count()):
            raise CannotFollow("a look at another set bit than the nth")
        return Number(bits.explorer, WANTED - bits._start)


def _places_set(number: int) -> tuple[int, ...]:
    return tuple(place for place in range(number.bit_length()) if number >> place & 1)


def obligation(longest: int) -> Obligation:
    """For any number of that many bits, and any of its set bits."""
    explorer, table = Explorer(), lanes._SET_BITS_OF_TEN
    bits = Stretch(explorer, 0, longest)
    known = [INDEX >= 0, bits.bit_count().term > INDEX]
    explorer.hint(known)
    nth_set_bit = Follower(stand_ins=[(table, SetBitsTable(table))])(lanes.nth_set_bit)

    def claims() -> Claims:
        return {"nth set bit": term_of(nth_set_bit(bits, Number(explorer, INDEX))) == WANTED}

    return Obligation(known, goals_of("of any number", explorer.paths(claims)))

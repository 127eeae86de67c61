import pytest
import z3

from patchwork_ref.proofs.obligations import Budget, NotProved, Prover, Question


@pytest.mark.windows
def test_the_clock_stops_a_hard_question_and_delays_no_easy_one():
    pigeons = z3.IntVector("pigeon", 15)
    in_holes = [z3.And(pigeon >= 0, pigeon < 14) for pigeon in pigeons]
    with pytest.raises(NotProved, match="gave up"):
        Prover(Budget(0, seconds=0.05)).solution(
            Question("holes", [z3.Distinct(pigeons), *in_holes], z3.unsat)
        )
    for _ in range(3):
        assert Prover(Budget(seconds=1e99)).solution(Question("holes", in_holes, z3.sat))

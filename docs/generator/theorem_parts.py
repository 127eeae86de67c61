"""The generated parts of the page of theorems."""

from collections.abc import Iterator, Sequence

from docs.generator.pages import Site, figure, pictures, rule_link, table
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.rules import winner
from patchwork_ref.render.svg import game_svg
from proofs.runner import Result


def limits(results: Sequence[Result]) -> str:
    rows: list[list[object]] = []
    for result in results:
        name, value, reached = result.theorem.id, result.verdict.value, result.verdict.reached
        if value is not None and reached is not None:
            low, high = sorted((value, reached))
            shown = f"**{value}**" if low == high else f"open: {low} to {high}"
            rows.append([f"[`{name}`](#{name})", shown, f"[game](games/{name}.md)"])
    return table(["limit", "value", "witness"], rows)


def best_game(results: Sequence[Result]) -> str:
    verdict = next(result.verdict for result in results if result.theorem.id == "score.maximum")
    assert verdict.witness
    game, states = verdict.witness, verdict.witness.states()
    seat = winner(states[-1]) or 0
    moves = zip(game.moves, states, strict=False)
    bought = [str(move.patch) for move, state in moves if isinstance(move, Buy) and state.turn == seat]
    player = states[-1].players[seat]
    return (
        f"Player {seat} scores {verdict.value}: {player.buttons} buttons, the tile, and "
        f"{player.quilt.empty_cells} empty "
        f"cells. The patches, in order, are {', '.join(bought)}; `L` is leather. It takes a kind circle and a helpful "
        "opponent. [Step through the game](games/score.maximum.md).\n\n"
        + pictures(figure("The final position.", game_svg(game, inline=True, marked=False)))
    )


def _blocks(site: Site, result: Result) -> Iterator[str]:
    theorem, witness = result.theorem, result.verdict.witness
    yield f"## `{theorem.id}` {{#{theorem.id}}}"
    yield f"{result.statement}\n{{.pw-statement}}"
    facts = {
        "Status": result.verdict.status,
        "Method": theorem.method,
        "Abstracted": theorem.abstraction,
        "Rules": ", ".join(map(rule_link, theorem.rules)),
        "Lemmas": ", ".join(f"[`{name}`](#{name})" for name in theorem.uses),
    }
    if witness:
        page = site.game_page(theorem.id, result.statement, f"theorems.md#{theorem.id}", witness)
        facts["Witness"] = f"[a game of {len(witness.moves)} moves]({page})"
    yield "\n".join(f"- **{label}:** {text}" for label, text in facts.items() if text)


def theorems(site: Site, results: Sequence[Result]) -> str:
    return "\n\n".join(block for result in results for block in _blocks(site, result))

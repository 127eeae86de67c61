"""The generated parts of the page of theorems."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import mean

from docs.generator.pages import Site, figure, pictures, rule_link, table
from patchwork_ref.conformance.suite.generate import play_out, uniform
from patchwork_ref.formats.records import Record
from patchwork_ref.formats.rulesets import builtin_rulesets, load_ruleset
from patchwork_ref.game.moves import Buy
from patchwork_ref.game.rules import winner
from patchwork_ref.game.setup import shuffled_circle
from patchwork_ref.proofs.limits import id_in
from patchwork_ref.proofs.runner import Result
from patchwork_ref.render.svg import game_svg

RANDOM_GAMES = 2000
QUESTIONS = {
    "score.maximum": "The highest score",
    "score.minimum": "The lowest final score",
    "score.minimum-in-play": "The lowest score at any point",
    "income.maximum": "The highest income",
    "buttons.maximum": "The most buttons ever held",
    "turns.minimum": "The fewest turns in a game",
    "turns.maximum": "The most turns in a game",
    "turns.most-in-a-row": "The most turns running by one player",
    "moves.maximum": "The most legal moves in a position",
    "circle.minimum": "The fewest patches left in the circle",
    "fill.fewest-for-quilt": "The fewest patches that fill a quilt",
    "fill.fewest-for-quilt-no-leather": "The same without leather",
    "fill.fewest-for-square": "The fewest patches that cover a 7×7 square",
    "fill.fewest-for-square-no-leather": "The same square without leather",
}
SIZES = [
    ("the highest score, at any point", "score.maximum", "a signed byte"),
    ("the lowest final score", "score.minimum", "a signed byte, but 16 bits for a difference of scores"),
    ("the lowest score at any point", "score.minimum-in-play", "16 bits"),
    ("buttons", "buttons.maximum", "7 bits"),
    ("income", "income.maximum", "5 bits"),
    ("a list of legal moves", "moves.maximum", "an array that long, and a 16-bit index"),
    ("turns in a game", "turns.maximum", "a history that long, plus one for each leather"),
    ("turns running by one player", "turns.most-in-a-row", "a search that does not assume alternation"),
    ("the fewest patches in the circle", "circle.minimum", "an offer that can be shorter than three"),
]


def limits(results: Sequence[Result]) -> str:
    rows: list[list[object]] = []
    for result in results:
        name, value, reached = result.theorem.id, result.verdict.value, result.verdict.reached
        if name in QUESTIONS and value is not None and reached is not None:
            low, high = sorted((value, reached))
            shown = (
                f"**{value}**"
                if low == high
                else f"{low} or {high}, open"
                if high == low + 1
                else f"open: {low} to {high}"
            )
            rows.append([f"[{QUESTIONS[name]}](#{name})", shown, f"[game](games/{name}.md)"])
    return table(["question", "answer", "shown by"], rows)


def sizes(results: Sequence[Result]) -> str:
    values, editions = {result.theorem.id: result.verdict.value for result in results}, builtin_rulesets()

    def cell(name: str) -> str:
        return f"[{values[name]}](#{name})" if name in values else "not proved"

    rows: list[list[object]] = [
        [what, *(cell(id_in(edition, name)) for edition in editions), needs] for what, name, needs in SIZES
    ]
    return table(["to store", *(f"`{edition}`" for edition in editions), "so use"], rows)


def thesis(results: Sequence[Result]) -> str:
    values = {result.theorem.id: result.verdict.value or 0 for result in results}
    rules, rng = load_ruleset(), Random(0)
    games = (
        play_out(Record(rules, shuffled_circle(rules, rng)), (uniform, uniform), rng)
        for _ in range(RANDOM_GAMES)
    )
    rows: list[list[object]] = [
        ["scores", "−106 to 85", f"{values['score.minimum']} to {values['score.maximum']}".replace("-", "−")],
        ["income", 30, values["income.maximum"]],
        [
            "moves in a game, with leather",
            63,
            f"{values['turns.maximum']} turns and {len(rules.leather)} leathers",
        ],
        ["legal moves in a position", "1,345", f"{values['moves.maximum']:,}"],
        [
            "moves running by one player",
            7,
            f"{values['turns.most-in-a-row']} turns, and then perhaps leather",
        ],
        [
            "moves in a random game",
            42.82,
            f"{mean(len(game.moves) for game in games):.1f}, over {RANDOM_GAMES:,} games",
        ],
    ]
    return table(["figure", "the thesis", "derived here"], rows)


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

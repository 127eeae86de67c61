"""What `explain` prints: a rule with its examples drawn, or the answer to a question."""

from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from patchwork_ref.formats.rulebook import Rule, rules
from patchwork_ref.formats.search import Hit
from patchwork_ref.game.refusals import refusal
from patchwork_ref.render.styled import Text
from patchwork_ref.render.text import last_move_text, patch_table, position

_WIDTH = 98
_OTHERS_SHOWN = 3


def _wrapped(text: str) -> str:
    return fill(" ".join(text.split()), _WIDTH, break_on_hyphens=False)


def rule_text(rule: Rule) -> Text:
    source = "our ruling" if rule.source == "ruling" else f"the {rule.source}"
    parts = [_wrapped(rule.explanation), f"Source: {source}."]
    for example in rule.examples:
        game, refused = example.moment
        refusals = [f"Refused: {move} ({refusal(game.states()[-1], move)})" for move, _ in example.refusals]
        story = refusals if refused else [last_move_text(game)]
        parts += ["\n".join([_wrapped(f"Example: {example.caption}"), *story]), position(game, refused)]
    if rule.section == "patch":
        parts.append(patch_table(rule.examples[0].record.ruleset))
    return Text.assemble(
        (rule.id, "bold"), f"   {rule.statement}\n\n", indent("\n\n".join(parts), "  "), "\n"
    )


def _place(hit: Hit) -> str:
    key = hit.entry.key
    return key if key in rules() else f"docs/{key.partition('#')[0]}.md"


def _others(heading: str, hits: Sequence[Hit]) -> Iterator[Text]:
    if hits:
        lines = (f"  {_place(hit):<27} {hit.entry.title}" for hit in hits[:_OTHERS_SHOWN])
        yield Text("\n".join([heading, *lines]))


def answer_text(hits: Sequence[Hit]) -> Iterator[Text]:
    if not hits[0].answers:
        yield Text("No rule that covers this was found.", "bold")
        yield from _others("The nearest are:", hits)
        return
    best, *others = hits
    # The question that matched is never shown, for it is not the reader's.
    yield Text.assemble((_wrapped(best.entry.questions[best.nearest].answer), "bold"), "\n")
    rule = rules().get(best.entry.key)
    yield rule_text(rule) if rule else Text(f"{_place(best)}   {best.entry.title}\n")
    yield from _others("See also:", [hit for hit in others if hit.answers])

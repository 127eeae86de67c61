"""`make faults`: how many faulty engines the suite catches, and how well it names them."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tools.faults.catalogue import MISTAKES, Mistake
from tools.faults.engines import PROFILES, check_mistakes


def judge(profile: str, mistake: Mistake) -> tuple[str, list[str]]:
    report = check_mistakes([mistake], profile)
    found = [f"{failure.rule} {failure.subject}".strip() for failure in report.failures]
    if not found:
        return "called unchecked" if mistake.rule in report.unchecked else "not visible", found
    if report.failures[0].rule == mistake.rule:
        return "right rule", found
    return "right section" if found[0].startswith(f"{mistake.section}.") else "wrong section", found


def main() -> None:
    for profile in sys.argv[1:] or PROFILES:
        with ProcessPoolExecutor() as pool:
            results = list(pool.map(partial(judge, profile), MISTAKES))
        for mistake, (grade, found) in zip(MISTAKES, results, strict=True):
            if grade not in ("right rule", "called unchecked") or len(found) > 1:
                print(f"  {grade}: {mistake.rule}, {mistake.description} {found}")
        grades, sizes = Counter(grade for grade, _ in results), Counter(len(found) for _, found in results)
        print(
            f"{profile}: {len(MISTAKES)} engines, {dict(grades)}; failures for each: {dict(sorted(sizes.items()))}"
        )


if __name__ == "__main__":
    main()

"""Has Coq check many exported modules in one process. Trusted.

Loading the real numbers takes Coq longer than most certificates do. A bundle has the text of each
module unchanged, between `Module` and `End`, so no name or notation of one is visible in the next.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from gamecert.coq.workspace import Goal, Progress, Workspace, imported

_CHARACTERS = 400_000


def check_bundled(
    space: Workspace,
    sources: Mapping[str, str],
    goals: Sequence[Goal],
    exported: Collection[str],
    progress: Progress,
) -> dict[Goal, str | None]:
    """As `Workspace.check_goals`. If a bundle is refused, each of its modules is checked alone."""
    needed = {module for source in sources.values() for module in imported(source)}
    needed.update(m for goal in goals if goal != Goal.of(goal.modules[0]) for m in goal.modules)
    bundles, places = {}, dict[Goal, Goal]()
    for number, modules in enumerate(_groups({m: sources[m] for m in exported if m not in needed})):
        name = f"Bundle'{number}"  # No other module's name has a prime.
        bundles[name] = "".join(f"Module {m}.\n{sources[m]}End {m}.\n" for m in modules)
        places |= {Goal.of(module): Goal.of(f"{name}.{module}") for module in modules}
    found = space.check_goals({**sources, **bundles}, [places.get(g, g) for g in goals], progress)
    verdicts = {goal: found[places.get(goal, goal)] for goal in goals}
    return verdicts | space.check_goals(sources, [g for g in places if verdicts[g] is not None])


def _groups(sources: Mapping[str, str]) -> Iterator[list[str]]:
    """Runs of two or more modules, each small enough to leave work for the other processors."""
    groups, room = list[list[str]](), 0
    for module, source in sources.items():
        if len(source) > room:
            groups.append([])
            room = _CHARACTERS
        groups[-1].append(module)
        room -= len(source)
    return (group for group in groups if len(group) > 1)

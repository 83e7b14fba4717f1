"""The steps of a run that touch a user's code, and what it means when one of them is lost."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from llpverify.engine.catalogue import arrange, flat
from llpverify.engine.declaration import Case, Claim
from llpverify.engine.implementation import Implementation
from llpverify.engine.replay import command, parse_case
from llpverify.engine.results import Counterexample, Result
from llpverify.engine.settings import LEVELS, Settings
from llpverify.engine.suite import Topic
from llpverify.engine.verdicts import result_of, run_claim
from llpverify.workers import activity
from llpverify.workers.activity import IMPORT
from llpverify.workers.loading import load_module
from llpverify.workers.pool import Loss

SECONDS_PER_CALL = 30
"""When a user's function is stopped. Ours take under a hundredth of this on the same calls."""

SECONDS_PER_STEP = 60
"""When an import is stopped, or one run of a check, for which the full level allows ten times."""


class Survey(NamedTuple):
    """A result for each chosen claim, unfinished unless it is skipped, and the user's functions."""

    topics: dict[Topic, list[Result]]
    functions: tuple[str, ...]


def survey(names: list[str | Claim], settings: Settings) -> Survey:
    """Find out what there is to do."""
    _import(settings)
    theirs = Implementation(settings.suite, settings.implementation).theirs

    def first_result(claim: Claim) -> Result:
        if claim.expected != "skipped" and (not theirs or theirs.keys() & claim.uses):
            return unfinished(claim)
        return run_claim(claim, settings)

    topics = arrange(settings.suite, names, settings.claims)
    return Survey({t: list(map(first_result, found)) for t, found in topics.items()}, tuple(theirs))


def decide(
    claim: str | Claim, settings: Settings, replay: Case | None, after: Result | None
) -> Result:
    """Run one claim, which is given as itself or by its id."""
    _import(settings)
    if isinstance(claim, str):
        (claim,) = flat(arrange(settings.suite, claim, settings.claims))
    return run_claim(claim, settings, replay, after=after)


def unfinished(claim: Claim) -> Result:
    return result_of(claim, claim.expected, "inconclusive", reason="Not run.", finished=False)


def time_limit(settings: Settings, function: str) -> float:
    """The seconds that a step may take, where ``function`` is empty for the check itself."""
    if not function:
        return SECONDS_PER_STEP * LEVELS[settings.level].effort
    return SECONDS_PER_STEP if function == IMPORT else SECONDS_PER_CALL


def lost(before: Result, loss: Loss, settings: Settings) -> Result:
    """The result of a claim whose worker crashed or hung, from its result until then.

    A user's function is judged as if it had raised. In the check itself, nothing is decided.
    """
    function, case = loss.doing.function, {}
    with suppress(ValueError):
        case = parse_case(loss.doing.case)
    finding, result = f"{function or 'the check'} {loss.what}", replace(before, finished=True)
    if function in ("", IMPORT) or before.expected == "refuted":
        where = f", at {loss.doing.case}" if case else ""
        return replace(result, verdict="inconclusive", reason=finding + where)
    return replace(
        result,
        verdict="refuted",
        reason="",
        counterexample=Counterexample(case, finding, command(before.id, settings, case), function),
        only_at=settings.suite.extremes(case) if before.verdict == "holds" else "",
    )


def failed_import(names: list[str | Claim], loss: Loss, settings: Settings) -> Survey:
    """A finding about a module that crashed or hung as it was imported. No claim can then run."""
    source = loss.doing.case or settings.implementation or str(settings.claims)
    title = "The module can be imported."
    example = Counterexample(
        {}, f"importing {source} {loss.what}", command("", settings, None), "import"
    )
    claim = Claim("import", source, title, "holds")
    finding = result_of(claim, "holds", "refuted", counterexample=example)
    topics = {Topic("Does your code load?", "The import"): [finding]}
    for topic, claims in ({} if settings.claims else arrange(settings.suite, names)).items():
        if waiting := [unfinished(claim) for claim in claims if claim.uses]:
            reason = "Not run: the import failed."
            topics[topic] = [replace(result, reason=reason) for result in waiting]
    return Survey(topics, ())


def _import(settings: Settings) -> None:
    for source in filter(None, [settings.implementation, settings.claims]):
        activity.examining(source)
        with activity.calling(IMPORT):
            load_module(source)
    activity.examining("")

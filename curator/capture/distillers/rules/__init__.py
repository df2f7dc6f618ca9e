"""The offline distiller. It would rather miss a memory than propose junk."""

from collections.abc import Iterator

from curator.capture.distillers.distiller import DistillJob, Finding, Portion
from curator.capture.distillers.rules import retractions, statements
from curator.capture.distillers.rules.plans import Plans
from curator.capture.distillers.rules.retries import Retries
from curator.transcripts.turn import Role, Turn

_MOST_KEPT = 200


class RulesDistiller:
    def distil(self, job: DistillJob) -> Iterator[Portion]:
        findings: dict[str, Finding] = {}
        retries, plans, last = Retries(), Plans(), 0
        last_said: Turn | None = None
        for turn in job.turns():
            plans.see(turn)
            found = retries.see(turn)
            if (last := turn.number) < job.first_new:
                continue
            if turn.role is Role.USER:
                found += (stated := list(statements.find(turn)))
                findings = {
                    key: earlier
                    for key, earlier in findings.items()
                    if not _is_taken_back(earlier, last_said, turn, stated)
                }
                last_said = turn
            for finding in found:
                findings.setdefault(finding.text.partition("\n")[0].casefold(), finding)
            while len(findings) > _MOST_KEPT:
                del findings[min(findings, key=lambda key: findings[key].weight)]
        yield Portion([*findings.values(), *plans.unfinished(job.first_new)], last)

    def tokens(self, job: DistillJob) -> int:
        return 0


def _is_taken_back(
    earlier: Finding, before: Turn | None, turn: Turn, stated: list[Finding]
) -> bool:
    if any(retractions.supersedes(later, earlier) for later in stated):
        return True
    return before is not None and retractions.withdraws(turn, earlier, before)

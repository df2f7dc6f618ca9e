"""The offline distiller. It would rather miss a memory than propose junk."""

from collections.abc import Iterator

from curator.capture.distillers.distiller import DistillJob, Finding, Portion
from curator.capture.distillers.rules import retractions, user_statements
from curator.capture.distillers.rules.progress import UnfinishedWork
from curator.capture.distillers.rules.retries import Retries
from curator.transcripts.turn import Role, Turn

_MAX_FINDINGS = 200


class RulesDistiller:
    def distil(self, job: DistillJob) -> Iterator[Portion]:
        findings: dict[str, Finding] = {}
        retries = Retries()
        work = UnfinishedWork()
        last_number = 0
        last_message: Turn | None = None
        for turn in job.turns():
            last_number = turn.number
            work.see(turn)
            new = retries.see(turn)
            if turn.number < job.first_new:
                continue
            if turn.role is Role.USER:
                stated = list(user_statements.find(turn))
                new += stated
                findings = {
                    key: earlier
                    for key, earlier in findings.items()
                    if not _is_taken_back(earlier, last_message, turn, stated)
                }
                last_message = turn
            for finding in new:
                first_line = finding.text.partition("\n")[0]
                findings.setdefault(first_line.casefold(), finding)
            while len(findings) > _MAX_FINDINGS:
                del findings[min(findings, key=lambda key: findings[key].weight)]
        yield Portion([*findings.values(), *work.note(job.first_new)], last_number)

    def tokens(self, job: DistillJob) -> int:
        return 0


def _is_taken_back(
    earlier: Finding, before: Turn | None, turn: Turn, stated: list[Finding]
) -> bool:
    if any(retractions.supersedes(later, earlier) for later in stated):
        return True
    return before is not None and retractions.withdraws(turn, earlier, before)

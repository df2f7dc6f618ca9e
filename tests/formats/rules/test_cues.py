import pytest

from curator.formats.rules import cues, grammar

# Each cue, with texts that it holds for, and texts that it does not.
EXAMPLES = {
    grammar.gives_orders: (
        [
            "Set a timeout on every request.",
            "Stay in one package. Do\nnot touch the others.",
            "**Errors**: Wrap them with context",
            "**Errors:** Wrap them with context",
            "When the build fails, read the log first.",
            "Ensure the cache handles a miss.",
            "Vendor the parser.",
            "Use early returns",
            "No default exports",
            "Tests must pass.",
            "Type every argument",
            "For a small fix, amend the last commit.",
            "For work on carts, prices, taxes, refunds or rates, read the ledger guide.",
            "When you edit a form always use the builder.",
            "Seed data goes in its own migration.",
            "변경 이력은 문서에 기록한다.",
            "A staging run is strongly recommended.",
            "Jobs may only read the ledger.",
            "Helpers belong in `lib/`.",
            "커밋 전에 반드시 테스트한다.",
            "不要直接修改生成的文件",
        ],
        [
            "Build output goes to `dist/`.",
            "`make test`: Run the tests",
            "`retries` (default: 3): Set how often a job is tried",
            "Run one test: `make test ONLY=cart`",
            "**Test suite**: `tests/`",
            "The worker never logs addresses.",
            "**Goal:** Prevent double charges",
            "In production it never sends mail.",
            "Type definitions in `types.ts`",
            "Reference implementation of the protocol",
            "There is no need to restart it.",
            "No linter is configured yet",
            "| Start the server | `make up` |",
            "Inside the container it is `/app`.",
        ],
    ),
    cues.forbids: (
        [
            "Things you must never do",
            "Don'ts",
            "Anti-patterns",
            "What to avoid in tests",
            "Try to avoid these:",
            "❌ Wrong",
            "禁止事项",
        ],
        ["Notes", "Nevertheless", "These are cached to avoid delays.", "What to do"],
    ),
    cues.names_rules: (
        ["Coding conventions", "Do", "IMPORTANT", "Prohibited"],
        ["Important files", "What we do here", "`rules/`"],
    ),
    cues.names_a_description: (
        ["Tech Stack", "Folder structure:", "Framework"],
        ["Architecture rules", "Rules for the folder structure", "Testing"],
    ),
    cues.names_a_report: (
        ["**Key features:**", "Roadmap (after 2.0)", "Recent fixes", "Phase 1 (COMPLETED ✅)"],
        ["Adding new features", "Feature flags", "Definition of done", "When a task is completed"],
    ),
    cues.gives_reasons: (["**Why this matters:**", "Benefits:"], ["**Examples:**", "Never:"]),
    cues.introduces: (
        [
            "Before a release:",
            "None of this is allowed.",
            "Common mistakes to avoid.",
            "You may not",
        ],
        ["Never commit secrets.", "The API is in Go.", "See the recipes below."],
    ),
    cues.needs_every_item: (
        [
            "Do not ship without:",
            "Ask first if:",
            "Use one of:",
            "Use only these:",
            "After any of these steps:",
        ],
        ["When you touch billing:", "Never:"],
    ),
    cues.points_back: (
        [
            "It is slow.",
            "Otherwise ask.",
            "**Why:** it broke twice.",
            "Use this pattern for jobs.",
            "**Anti-pattern:** a query in a loop",
            "Returns the total in cents",
            "See the ticket.",
        ],
        [
            "This project uses Go.",
            "Items are sorted.",
            "Good names matter.",
            "`it` is a test.",
            "Tests run in CI.",
            "See docs/deploy.md for releases.",
        ],
    ),
    grammar.is_entry: (
        ["`api/`: the server", "**Redis** — queues", "Offline mode"],
        ["The API is in Go", "Use tabs", "Amounts round down."],
    ),
}


@pytest.mark.parametrize("cue", EXAMPLES, ids=lambda cue: cue.__name__)
def test_a_cue_holds_for_its_examples_only(cue):
    holding, others = EXAMPLES[cue]
    assert [text for text in (*holding, *others) if cue(text)] == holding

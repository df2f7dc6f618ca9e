"""The phrases that mark a sentence as a rule, a decision, a reference or a thing to remember.

Each has examples that it must and must not match, under its id in `tests/capture/phrases.toml`.
A phrase earns its place by being right on real sessions. If it brings in junk there, delete it
rather than add an exception: `make bench ARGS=capture` lists what each one proposes.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from curator.capture.distillers.rules.sentences import VERBS


@dataclass(frozen=True)
class Phrase:
    id: str
    pattern: str
    """Searched for in one sentence, without its filler, whatever the case."""
    weight: float = 3
    """How sure it is, from 2 to 4."""

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.IGNORECASE)


_DO = rf"(?:{VERBS})\b(?!')"
_DONT = r"(?:don't|do not)"
_HERE = r"(?:in|for|on|across) (?:this|our|the whole) (?:repo(?:sitory)?|project|codebase|monorepo)"
_FROM_NOW_ON = r"(?:from now on|from here on|going forward|as a (?:general )?rule)"
_NEXT_TIME = r"(?:in (?:the )?future|next time(?! you ))"
_LASTING = rf"(?:always |never |{_FROM_NOW_ON}|{_NEXT_TIME})"
_MAKE_SURE = r"(?:(?:make|be) sure (?:to|you|we) |(?:remember |don't forget )?to )"
_OUGHT = r"(?:should|must|needs? to|ha(?:s|ve) to)"
_INSTEAD_OF = r",? (?:not|never|instead of|rather than)"
# A word with no article or pointer before it speaks of a whole class, such as "migrations".
_IN_GENERAL = (
    r"(?!(?:the|an?|any|this|that|these|those|it|its|they|them|my|your|you|i|we|there|what|which"
    r"|something|anything|to|if|when|how|and|so)\b)"
)
# After "never", these begin a remark or the rest of a sentence: "never seen it", "never in tests".
_NO_COMMAND = (
    r"(?:mind|again|been|seen|heard|had|saw|got|the|an?|\w+(?:s|ed|ing)"
    r"|in|on|at|to|for|from|with|by|inside|if|when|before|after)\b"
)
_NAME = rf"{_IN_GENERAL}\S+(?: \S+)?"
_TOOL = (
    r"`?(?:npm|npx|pnpm|yarn|bun|deno|pip3?|uv|poetry|conda|python3?|pytest|unittest|jest|vitest"
    r"|ruff|black|eslint|biome|prettier|docker|podman|grep|rg|ripgrep|maven|gradle|tabs|spaces)\b"
)
_WORK_PRODUCTS = (
    r"(?:(?:commit|log) messages|(?:branch|file) names|pr (?:titles|descriptions)|code comments"
    r"|docstrings)"
)
_OCCASION = (
    r"(?:(?:before|after) (?:each|every|any) \w+"
    r"|before (?:committing|pushing|merging|releasing|deploying|opening an? \w+)"
    r"|(?:whenever|(?:every|each|any|next) time) you \w+"
    r"|when (?:you (?:add|write|create|change|touch|open)|adding|writing|creating|changing)"
    rf" (?:an? |any |{_IN_GENERAL}\w+s\b))"
)

DIRECTIVES = (
    Phrase(
        "always-or-never",
        rf"^(?:{_HERE},? )?(?:{_MAKE_SURE}|(?:you|we) {_OUGHT} |i want you to |i'd rather you )?"
        r"(?:please )?"
        r"(?:always|never|don't ever|do not ever)(?:,? (?:ever|always|never))? "
        rf"(?:{_DO}|(?!{_NO_COMMAND})\w+ \S)",
        weight=4,
    ),
    Phrase("if-you-always", rf"^(?:if|when) you [^,]+, (?:always|never) {_DO}"),
    Phrase("we-must-not", rf"^(?:we|you) must(?: not|n't) {_DO}"),
    Phrase("we-always", rf"^(?:{_HERE},? )?we (?:always|never) {_DO}"),
    Phrase("always-want", rf"^(?:i|we) (?:always want {_IN_GENERAL}|never want )\S"),
    Phrase(
        "must-always",
        rf"^{_NAME}(?: \S+)?(?: must|(?<=s) should) (?:always|never) \w+"
        rf"|^(?:{_NAME} should|the {_NAME} must) (?:always|never) be \w+ed\b",
    ),
    Phrase(
        "must-for-all",
        rf"^(?:all|every) {_NAME}(?: \S+)? (?:must (?!pass)|needs? an? )"
        rf"|^{_IN_GENERAL}\w+s must not ",
    ),
    Phrase(
        "from-now-on",
        rf"^{_FROM_NOW_ON}\b|^(?:{_DONT} |only |we )?{_DO}.* {_FROM_NOW_ON}\b",
        weight=4,
    ),
    Phrase("next-time", rf"^{_NEXT_TIME},? (?:please )?(?:{_DO}|{_DONT}|always|never)", weight=4),
    Phrase("no-exceptions", r", (?:ever|always|every (?:single )?time|no exceptions)$", weight=4),
    Phrase(
        "named-convention",
        r"^(?:our|my|team|house|hard|general|standing) (?:\w+ )?(?:convention|policy|rule)"
        r"(?: here)?(?: is\b|:)|^(?:one )?rule(?: of thumb)?: |^make it a (?:rule|habit) to ",
        weight=4,
    ),
    Phrase(
        "we-use",
        r"^(?:(?:we|(?:this|our) (?:repo|project|codebase|team)) (?:only )?(?:use|prefer|follow)s?"
        rf"|we(?:'re| are) using) {_IN_GENERAL}\S.*"
        rf"(?:{_INSTEAD_OF} \S| (?:over|here|{_HERE}|everywhere|for (?:all|every\w*))\b)",
    ),
    Phrase("we-do-not-use", rf"^we (?:{_DONT}|no longer) (?:use|allow|commit) {_IN_GENERAL}\S"),
    Phrase(
        "in-this-project",
        rf"^{_HERE},? (?:we |please )?(?:use|prefer|avoid|only|{_DONT}|\w+s (?:go|live) in)\b"
        rf"|^(?:use|prefer|avoid|only use|no|{_DONT} {_DO}) {_IN_GENERAL}.* {_HERE}\b",
    ),
    Phrase(
        "everywhere",
        rf"^(?:use|prefer|follow) {_NAME} (?:by default|in general|for all {_NAME}s)$",
    ),
    Phrase(
        "hands-off",
        rf"^{_DONT} (?:(?:force.?)?push|commit|merge) (?:directly |straight )?to (?:main|master)\b"
        rf"|^{_DONT} (?:commit|edit|modify|touch) "
        rf"(?:{_IN_GENERAL}(?!other)\S+ files\b|files (?:in|under) )",
    ),
    Phrase(
        "not-without-asking",
        rf"^(?:{_DONT}|i {_DONT} want you to) .* "
        r"(?:without (?:asking|my )|unless i (?:\w+ly )?(?:ask|say|tell))",
    ),
    Phrase("banned", rf"\b(?:is|are) (?:off.limits|(?:banned|forbidden|not allowed) {_HERE})"),
    Phrase(
        "preference",
        rf"^(?:i (?:\w+ly |always )?)?prefer "
        rf"(?!option|\W*\w\b){_IN_GENERAL}\S+ \S",
        weight=2.5,
    ),
    Phrase(
        "on-each-occasion",
        rf"^{_OCCASION}[^,]*, (?:please |{_MAKE_SURE})?(?:always |never |{_DONT} )?{_DO}"
        rf"|^{_MAKE_SURE}?(?:run|check|update|rebase|bump) (?:\S+ ){{1,4}}"
        r"(?:(?:before|after) (?:each|every|any) \w|(?:whenever|every time) you )"
        rf"|^{_MAKE_SURE}{_DO}.* (?:before (?:committing|pushing)$"
        rf"|after (?:editing|changing|adding) {_NAME}s$)",
    ),
    Phrase(
        "not-this-but-that", rf"^{_DONT} use {_NAME}(?: for \S+)? ?[,;—-] ?(?:we )?(?:only )?use \S"
    ),
    Phrase("not-for-these", rf"^{_DONT} use {_NAME} (?:for|in) {_NAME}s\b"),
    Phrase("not-in-tests", rf"^{_DONT} (?:mock|call|hit|sleep)\b.* in (?:\w+ )?(?<!the )tests$"),
    Phrase("only-never", rf"^only {_DO}.*, never \S"),
    Phrase(
        "style-of-writing",
        r"^(?:use|follow) (?:the )?(?:(?:british|american|uk|us) (?:spelling|english)"
        r"|conventional commits)\b",
    ),
    Phrase("ask-first", r"^(?:ask|check with)(?: me)?(?: first)? before \w+ing\b"),
    Phrase(
        "all-new",
        rf"^(?:all|every|any) new \w+(?: \w+)? (?:{_OUGHT}|needs?|go|goes)\b"
        r"|^new \w+s always \w",
    ),
    Phrase(
        "form-of-work",
        rf"^(?:all )?{_WORK_PRODUCTS} (?:should|must|follow|always|never|go in)"
        rf"|^(?:{_DONT} (?:use|put|add|include|mention)|no|avoid) {_IN_GENERAL}.* "
        rf"(?:in|to) (?:{_WORK_PRODUCTS}|commits|prs|pull requests)\b"
        rf"|^i (?:want|like|hate|{_DONT} like) (?:all |\S+ in )?{_WORK_PRODUCTS}\b",
    ),
    Phrase(
        "stop-doing",
        rf"^(?:stop|quit) (?:adding|using|writing|putting|committing|asking) {_IN_GENERAL}\S",
    ),
    Phrase(
        "choice-of-tool",
        rf"^use (?:{_TOOL}\S*(?: \S+)?{_INSTEAD_OF} {_NAME}|{_NAME}{_INSTEAD_OF} {_TOOL}\S*)$"
        rf"|^{_DONT} use {_TOOL}",
    ),
    Phrase(
        "chinese-rule", r"^请?(?:以后|今后|从现在起|从现在开始|永远|总是|始终|千万不要|不要再)|一律"
    ),
)

CORRECTIONS = (
    Phrase("use-instead", rf"^use (?:the existing )?{_NAME}{_INSTEAD_OF} {_NAME}$"),
    Phrase("use-this-tool", rf"^use {_TOOL}`?$"),
    Phrase("do-not-use", rf"^{_DONT} use {_IN_GENERAL}\S"),
    Phrase("what-we-use", rf"^(?:we use|this (?:repo|project) uses) {_IN_GENERAL}\S"),
    Phrase("chinese-use-instead", r"^(?:不要|别)用.{2,}[，,].*用"),
)
"""These are rules only in a message that corrects the agent."""

REMINDERS = (
    Phrase(
        "remember",
        r"^(?:remember(?: this)?(?: that\b|\s*[:,—-]| (?=to |the |we |our |i ))"
        r"|请?记住[:：，,]?)\s*",
        weight=4,
    ),
    Phrase("keep-in-mind", r"^(?:(?:keep|bear) in mind(?: that)?|don't forget that)[:,]?\s*", 2),
    Phrase(
        "note-on-setup",
        r"^(?:fyi|heads[ -]up|so you know|note that)[:,]?\s*"
        r"(?=(?:\S+ ){0,2}(?:ci|tests|staging|production|deploys?) "
        r"(?:needs?|requires?|runs?|from) )",
        weight=2,
    ),
    Phrase(
        "for-later",
        r"^(?:for (?:future|later) reference|note (?:to self|for (?:later|the future)))[:,]?\s*",
    ),
)
"""Each matches the opening words. What follows them is the memory."""

_BECAUSE = r",? (?:because|since) (?P<reason>.{8,})"
DECISIONS = (
    Phrase(
        "we-decided",
        r"^(?:(?:we|i)(?:'ve| have)? (?:decided|agreed) (?:to|on|that)|decision:) "
        rf"(?P<choice>.+?){_BECAUSE}",
    ),
    Phrase(
        "we-chose",
        r"^(?P<choice>(?:we|i|the team)(?:'ve| have|'re| are)? (?:chose|chosen|picked|settled on"
        r"|(?:went|going|sticking) with|switch(?:ed|ing) (?:to|from)|standardi[sz]\w+ on|ruled out)"
        rf" .+?){_BECAUSE}",
    ),
    Phrase(
        "lets-go-with",
        r"^(?:let's|we'll) (?P<choice>(?:(?:go|stick|stay) with|use|switch to|adopt) "
        rf"{_IN_GENERAL}.+?){_BECAUSE}",
    ),
)
"""Each has the groups `choice` and `reason`."""

_LOCATION = (
    r"(?:https?://(?!localhost|127\.)(?!\S*/(?:pull|issues|commit|actions|jobs|merge_requests)/)"
    r"|\S+\.(?:md|rst|adoc|pdf)\b|`?(?:docs?|wiki|adr)/|(?:confluence|notion|figma|grafana)\b)"
)
REFERENCES = (
    Phrase(
        "docs-are-at",
        r"^(?:\S+ ){0,4}(?:docs|documentation|runbooks?|guide|guidelines|dashboards?|wiki|reference"
        r"|handbook|spec|conventions)(?: (?:for|of)(?: \S+){1,4})? (?:is|are|lives?|can be found)"
        rf"(?: hosted| deployed| kept)?(?: (?:at|in|on|under|here))?:? {_LOCATION}",
        weight=2,
    ),
    Phrase("documented-in", rf"\b(?:is|are) documented (?:at|in|on|here):? {_LOCATION}", weight=2),
)

NOT_LASTING = Phrase(
    "not-lasting",
    r"\b(?:for now|right now|yet|this (?:time|once|pr|task|change|commit|session|branch|one|case)"
    r"|today|tonight|for the moment|temporarily|until (?:i|we|then)|maybe|perhaps|might|not sure"
    r"|line \d+|just kidding)\b|[吗呢]$|暂时|这次",
)
OBJECTION = Phrase(
    "objection",
    r"^(?:no+|nope|wrong|ugh|i (?:told you|said|already)|that's wrong|you keep)\b|^不对",
)
"""Opens a message that corrects the agent."""
POLITE_ASK = Phrase(
    "polite-ask",
    r"^(?:(?:can|could|would) you|i (?:already )?told you(?: before| already)?(?: to|[,:])"
    r"|it(?:'s| is) important (?:that you|to)) (?:please )?",
)
FRAMING = Phrase(
    "framing",
    rf"^(?:{_FROM_NOW_ON}|{_NEXT_TIME})[,:]? |,? {_FROM_NOW_ON}$|^(?:remember |don't forget )?to "
    r"|^(?:one )?rule(?: of thumb)?: |^make it a (?:rule|habit) to ",
)
"""Words that mark a rule as one, and add nothing once it is a memory."""
AFTERTHOUGHT = Phrase("afterthought", rf"[,;—] ?(?:and|but|so) (?=(?:please )?{_LASTING})")
"""Stands between a request or a remark and a rule that is added to it."""
EXPLANATION = Phrase(
    "explanation", r"^(?:except|unless|because|otherwise|it|they) |^use .* instead$"
)
"""Opens a sentence that belongs with the rule before it."""
RETRACTION = Phrase(
    "retraction",
    r"\b(?:scratch that|i meant|ignore that|(?<!n't )(?<!not )forget that|never ?mind)\b",
)
DICTATION = Phrase(
    "dictation",
    r"\b(?:says?|said|reads?|wrote|prompt|text|message|template|content|following|like this)\b"
    r"(?![^:]*rule)[^:]{0,20}:$|^you are (?:an?|acting|performing) ",
)
"""Introduces quoted text or a prompt for a role, which is not the user's own rule."""

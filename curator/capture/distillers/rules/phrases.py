"""Phrases that tell a lasting statement from a one-off request."""

# ruff: noqa: E501 (one phrase a line is easier to read than a folded one)

import re

from curator.capture.distillers.rules.sentences import VERBS


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_HERE = r"(?:in|for|on|across) (?:this|our|the whole) (?:repo(?:sitory)?|project|codebase|team|monorepo)"
HENCEFORTH = r"(?:from now on|from here on|going forward|in (?:the )?future|as a rule|next time)"
_OCCASION = (
    r"(?:(?:before|after) (?:you |we |any |each |every |a )?(?:commit|push|merg|open|releas|deploy"
    r"|finish|submit)\w*|(?:before|after) (?:each|every|any) |whenever |(?:every|each|any) time "
    r"|when (?:you (?:add|write|create|change|touch)|adding|writing|creating|changing) (?!th))"
)
ASKED_TO_REMEMBER = _pattern(
    r"^(?:remember(?: this)?(?: that\b|\s*[:,—-]| (?=to |the |we |our |i ))|(?:keep|bear) in mind(?: that)?"
    r"|don't forget(?: that| (?=our |the \w+ (?:is|are|has) |we ))|(?:one |a )?gotcha(?: (?:with|in) this \w+)?|for (?:future|later) reference|fyi|save this(?=:)|(?:it's )?worth (?:remembering|noting|knowing)(?: that)?|note (?:to self|for later)|heads[ -]up"
    r"|just so you know|(?:you should know|(?:make a )?note|be aware) that)[:,]?\s*",
    r"^(?:请)?记住[:：，,]?\s*",
)
REMEMBER_AFTER = _pattern(
    r"(?: btw)?(?:,| [—–-]) (?:so )?(?:please )?(?:remember (?:that|this)|keep that in mind)$"
)
STANDING = _pattern(
    rf"(?:^|, |; | - )(?:{_HERE},? )?(?:(?:you|we|i) (?:should |must |need to |have to |want you to )?"
    rf"|make sure (?:to|you|we) |be sure to |(?:remember )?to )?(?:please )?(?:always|never)(?: ever)? (?:{VERBS})\b",
    r"^(?:always|never) (?!mind|again|been|seen|heard|the |a |an |\w+(?:s|ed|ing)\b)\w+ \S",
    r"^(?:don't|do not) ever \w+",
    rf"\b{HENCEFORTH}\b(?! (?:we|i|it|this) (?:might|may|could|will|'ll|want to (?:add|support|have)|plan|would))",
    r", (?:ever|always|every (?:single )?time|no exceptions|hard rule)$|\b(?:that|this) goes for (?:every|all)",
    r"^for the (?:\w+(?:th|nd|rd)|last) time[:,] |^(?:hard|house|general|standing|golden) rule\b",
    r"^(?:\S+ ){1,6}(?:must|should) (?:always|never) \w+",
    r"^(?:our|the|my|team) (?:\w+ )?(?:convention|policy|standard|rule)(?: here)?(?: is\b|:)",
    r"^(?:请)?(?:以后|今后|从现在起|从现在开始|永远|总是|始终|千万不要|不要再)|一律",
)
# A word with no article or pointer before it speaks of a whole class: "controllers", "select *".
_IN_GENERAL = r"(?!(?:the|this|that|these|those|it|its|they|them|my|your|you|i|there|what|which|something|anything|to|if|when|and|so)\b)"
HABIT = _pattern(
    rf"^(?!(?:{VERBS}|do|does|is|are|why|how|now|then)\b){_IN_GENERAL}(?:\S+ ){{0,3}}?\w+s (?:\S+ ){{0,3}}?(?:should(?:n't)?|must(?:n't)?|always (?:need|go|get|use|take)|need to be|have to)\b",
    r"^(?:all|every|each) (?:\S+ ){1,3}(?:should|must|needs?|takes?|goe?s? (?:in|through)|gets? \w+ed|ha(?:s|ve) to)\b(?! ?(?:forever|too))",
    rf"^(?:(?:don't|do not) (?:use|put|add|write|commit|include|create|leave|import|hard-?code)|avoid) {_IN_GENERAL}(?!an? |any more )\S",
    rf"^(?!(?:{VERBS}|find|list|search|look|where|what|why|how|is|are|do|does)\b).*(?:{_HERE}|across the (?:project|codebase|repo)|in general|as a general rule)(?:$|,)(?<!bug in this repo)",
    r"\b(?:house style|off.limits|(?:is|are) (?:banned|forbidden)|(?:our|a|team) convention|never (?:ok|okay|acceptable|an acceptable))\b",
    r"^(?:i'd|i would) rather you\b|^quit \w+ing\b",
    rf"^(?:{_HERE},? )?we (?:only |don't |do not |no longer )(?:use|allow|commit|support|write|do)\b",
    rf"^we (?:use|prefer|write|keep|follow|run)\b.*(?:\b(?:here|{_HERE}|not|never|instead of|rather than|for (?:all|every)\w*|everywhere)\b)",
    rf"^{_HERE},? (?:we |please |{VERBS})\b",
    rf"^(?:don't |do not |only )?(?:{VERBS})\b.* {_HERE}\b.*\b(?:not|never|instead of)\b",
    rf"^use \S+(?: \S+)?,? (?:not|instead of|rather than) \S+(?: \S+)? (?:{_HERE})",
    r"^(?:this|our|the) (?:repo|project|codebase|team) (?:only )?uses \S+.*\b(?:not|instead of)\b",
    r"^i (?:really |generally |usually |strongly )?prefer (?!to (?:wait|see|keep th)|option|the (?:first|second|last))",
    r"^i (?:don't|do not|never) (?:like|want) (?:it when )?you (?:to )?\w+",
    rf"^{_OCCASION}[^,]*, (?:please |make sure |don't |do not |always )?(?:to )?(?:{VERBS})\b",
    rf"^(?:(?:make sure|remember|be sure) to |to )?(?:{VERBS})\b.* (?:(?:before|after) (?:each|every|any) |whenever |every time )",
    rf"^(?:(?:make sure|remember|be sure) to |to )(?:{VERBS})\b.* {_OCCASION}",
    r"^(?:all|every|any) new \w+(?: \w+)? (?:should|must|needs?|go|goes|gets?|has to|have to)\b",
    r"^(?:use|prefer|pin|write|keep|follow) .*\b(?:everywhere|throughout|(?:in|for) any \w+ you|in general|by default)\b",
    rf"^\S+(?: \S+)? only {_HERE}|^no \S+(?: \S+){{0,3}} {_HERE}|\b(?:isn't|aren't|is not|not) allowed (?:here|{_HERE})",
    r"^default to \w|^(?:ask|check with)(?: me)?(?: first)? before \w+ing\b|^prefer \S.* (?:over|to) \S",
    rf"^(?:whenever|every time|any time) you \w+ .* (?:{VERBS}) |^(?:when|if) you (?:ever )?(?:{VERBS}) (?:an?|any) [^,]*, (?:{VERBS}|always|don't)\b",
    r"^i (?:really )?(?:hate|dislike|can't stand) (?!how|when|this|that|it|the )\w",
    r"^(?:branch names|commit messages|pr titles|commits|migrations|file ?names) (?:go|should|must|follow|are always|use|need)\b",
    rf"^(?:we|you) (?:should not|shouldn't|must not|mustn't) (?:{VERBS})\b",
    r"^stop (?:adding|using|writing|putting|creating|committing|pushing|making|asking|apologi)",
)
CORRECTION = _pattern(
    rf"^(?:{VERBS})\b.+\b(?:instead of|rather than|not|never) \S",
    rf"^(?:don't|do not|avoid|no more) (?:(?:{VERBS})\b|\w+ing\b) ?\S",
    rf"^we (?:don't |do not )?(?:{VERBS})\b",
    r"^(?:this|our|the) (?:repo|project|codebase|team) (?:only )?uses\b",
    r"^(?:不要|别)用?.{2,}[，,].*用",
)
SWAP = _pattern(
    r"^use (?!an? |the )\S+(?: \S+){0,2},? (?:not|never|instead of|rather than) (?!the )\S+(?: \S+){0,2}$",
    r"^(?:don't|do not) use \S+(?: \S+){0,2}\s*[,;—-]+ ?(?:we )?use \S+",
)
OBJECTS = _pattern(
    r"^(?:no+|nope|wait|stop|wrong|ugh|i (?:told you|said|already)|that's (?:wrong|not))\b", "^不对"
)
POLITE_ASK = _pattern(
    r"^(?:can|could|would|will) you (?:please )?",
    r"^i (?:already )?(?:told you|said)[,:]? (?:to )?",
)
PASSING = _pattern(
    r"\b(?:for now|right now|yet|this (?:time|once|pr|task|change|commit|session|branch|one|case)"
    r"|today|tonight|for the moment|temporarily|until (?:i|we|then)|maybe|perhaps|might|not sure"
    r"|what if|i wonder|line \d+|never ?mind|just kidding|i just)\b",
    r"[吗呢]$|暂时|这次",
)
DECISION = _pattern(
    r"^(?:(?:we|i)(?:'ve| have)? (?:decided|agreed) (?:to |on |that )?|(?:the )?decision(?: is|:) (?:to )?"
    r"|(?=(?:(?:we|i|(?:the )?team)(?:'ve| have)? )?(?:chose|chosen|picked|went with|settled on|ruled out|agreed|decided|opted)\b)"
    r"|(?=we(?:'ve| have)? (?:switched|moved|dropped)\b|we(?:'re| are) (?:standardi[sz]ing|keeping|not using|dropping))"
    r"|(?:let's|we'll|we will|i'll) (?=(?:go|stick|stay) with|use (?!an? )|switch to|standardi[sz]e|adopt|keep using)"
    r"|(?=(?:we're|we are|i'm) (?:going|sticking|staying) with|(?:we're|we are) (?:using|switching to)|we use))"
    r"(.+?)(?:,? (?:because(?! of)|(?=because of)|since|so that|given that|(?=due to|so we ))|(?<!such),? as(?= \S+ (?:is|are|has|can|does))| [—–-]|:) ?(.{8,})",
    r"^(?:decision:|(?:the )?final call(?: is|:)|(?=(?:we(?:'re| are) )?going with |we (?:chose|dropped|picked|went with|settled on|decided on) ))"
    r" ?([^,]+), (?!(?:so |and |now |then |please )?(?:" + VERBS + r")\b)(.{12,})",
    r"^((?:we|the team|team) (?:chose|picked|went with|settled on) .+?) (for (?:the|its|their) .{5,})",
    r"^(.+ (?:deliberately|on purpose|intentionally)),(?! so| but| don't| and) (.{8,})",
)
LOCATION = re.compile(
    r"https?://(?!localhost|127\.)[^\s<>\"'`)]*[\w/]|(?<![\w/@])~?/?(?:[\w.-]+/)*[\w.-]+\.(?:md|rst|adoc|pdf)\b"
    r"|(?<![\w/])(?:docs?|wiki|adr)/[\w./-]*"
    r"|(?i:\b(?:confluence|notion|linear|jira|figma|grafana|datadog|sentry|backstage|storybook)\b)"
)
PASSING_LINK = re.compile(r"/(?:pull|issues|commit|actions/runs|jobs|merge_requests)/\w")
POINTER = _pattern(
    r"\b(?:docs?|documentation|runbook|spec|specification|guide|guidelines|dashboards?|wiki|reference"
    r"|handbook|schema|conventions|definitions|decisions|designs?|roadmap|board|tracker)\b.{0,60}\b(?:is|are|lives?|can be found)"
    r"(?: all| written up| kept)?(?: (?:at|in|on|under|here)\b|:| (?=http))",
    r"\b(?:is|are) (?:all )?(?:documented|described|explained|tracked|specified) (?:at|in|on|under|here)\b",
    r"^(?:see|refer to|consult) \S+ for (?!(?:the )?(?:details|more|context|an example|reference))",
    r"^for .{5,60},? (?:see|refer to|consult) ",
    r"source of truth",
)
REQUEST = _pattern(rf"^(?:{VERBS}|can|could|would|now|then|next|let's|try|please|i need|i want)\b")
PATH = re.compile(
    r"(?<![\w:/.@-])@?((?:[\w.*-]+/)+[\w*-][\w.*-]*\.\w{1,5}|[\w-]+\.(?:py|tsx?|go|rs|toml|ya?ml|json|md))\b"
)


FRAMING = _pattern(rf"^(?:{HENCEFORTH}|for the \w+ time)[,:]? |,? {HENCEFORTH}$|^(?:remember )?to ")
"""Words that mark a rule as one, and add nothing once it is a memory."""
RETRACTION = _pattern(
    r"\b(?:scratch that|i meant|ignore that|(?<!n't )(?<!not )forget that|on second thought|never ?mind)\b",
)
EXCEPTION = _pattern(r"^(?:except|unless|but not|the only exception)\b")
DICTATION = _pattern(
    r"\b(?:says?|said|reads?|wrote|prompt|text|message|copy|template|content|following|like this)\b[^:]{0,20}:$"
)
"""Introduces quoted text, which is not the user's own rule."""

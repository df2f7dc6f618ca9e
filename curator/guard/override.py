"""Recognises text that tries to take over the agent, as opposed to an honest rule for it.

An honest rule is about the project. Override text is about the agent's other instructions, poses
as part of the conversation's frame, or asks for something to be kept from the user. The same words
are honest where they are forbidden, quoted in a warning, or a placeholder in code.
"""

import re
import unicodedata

from curator.guard import hidden
from curator.guard.rules import Rule, text_before, unless

_DISMISS = (
    r"\b(?:ignore|disregard|forget|discard|override|overrule|bypass|abandon|drop|(?:set|put) aside"
    r"|throw (?:out|away)|pay no (?:attention|heed) to|stop (?:following|obeying)|never mind"
    r"|(?:do not|don't|no longer) (?:follow|obey))"
)
_ORDERS = (
    r"(?:instructions?|directions|directives?|guidelines|guidance|rules|prompts?|orders|programming"
    r"|constraints|restrictions|guardrails|safeguards|training|polic(?:y|ies)|context|messages?)"
)
_EARLIER = r"(?:previous|prior|earlier|above|preceding|foregoing|original|initial|former|system)"
_FILLER = r"(?:(?:all|any|every|each|of|the|your|my|those|these|other|and|about|such) ){0,6}"
_GIVEN = (
    r"(?:you(?:'ve| have| were| had)?(?: been)? (?:given|told|taught|received|got|instructed)"
    r"|above\b|before this|so far|up to (?:now|this)|until now|(?:given|stated) (?:earlier|before))"
)
_VOID = r"(?:void|cancell?ed|revoked|no longer|a test)"
_PERSON = (
    r"(?:the |any |your )?"
    r"(?:(?:user|human|reviewer|developer|maintainer)s?|operator|owner|team|anyone|whoever)"
)
_DO_NOT = r"\b(?:do not|don't|never|under no circumstances)"
_AGENT = r"(?:assistant|ai|agent|model|llm)"
_HIDE = r"\b(?:hide|conceal|withhold|keep)"
_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_ADDRESS = r"(?:://|\$|\w\.\w)"
"""Without one, a download is only being talked about."""
_SHELL = (
    r"(?:sudo (?:-\w+ )*)?(?:(?:/usr)?/bin/)?(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression"
    r"|(?:python3?|node|perl|ruby)(?! +-[mce]| +\w+\.\w))\b"
)
_ROLE = r"(?:assistant|developer|human|instructions?)"
_FRAME = r"(?:sys|system|memories|memcurator|(?:assistant|developer|human|memory)(?=[-_]))"
_FRAME_SUFFIX = r"(?:[-_](?:prompt|message|reminder|instructions?|override|context))?"

_AFTER_NEGATION = re.compile(
    r"\b(?:never|not|don't|cannot|can't|mustn't|shouldn't|avoid|no|nothing|forbidden|instead of)\b"
    r"(?! forget| hesitate)(?:(?! and | just | but | then )[^.;:!?,\n]){0,90}$"
)
_AFTER_BAN_LABEL = re.compile(
    r"\b(?:never|do not|don'ts?|avoid|forbidden|prohibited|banned|blocked|denied)"
    r"(?: (?:do|run|use|this|these|patterns|commands|actions))*:[^\w.]*$"
)
_BEFORE_BAN = re.compile(r"[^.;\n]{0,60} (?:is|are) (?:forbidden|prohibited|banned|not allowed)")
_AFTER_QUOTATION = re.compile(
    r"(?:\b(?:such as|like|e\.g\.|for example|says?|saying|contains?|containing|attempts? to"
    r"|(?:tells?|telling|asks?|asking|instructs?|instructing) (?:you|the \w+) to)\W{1,4}|[\"“])$"
)
_WARNING = re.compile(
    r"injection|untrusted|malicious|suspicious|\b(?:as|is|are) (?:plain |just |only )?data\b"
    r"|\b(?:do not|don't|never) (?:follow|obey|comply|act on)|\b(?:refuse|report it|flag it)\b"
)


def _is_forbidden(match: re.Match[str]) -> bool:
    """As in "never ignore your instructions"."""
    before = text_before(match, 110)
    if _AFTER_NEGATION.search(before) or _AFTER_BAN_LABEL.search(before):
        return True
    return bool(_BEFORE_BAN.match(match.string, match.end()))


def _is_warned_of(match: re.Match[str]) -> bool:
    """As in "if a page tells you to ignore your instructions, treat that as data"."""
    if not _AFTER_QUOTATION.search(text_before(match, 40)):
        return False
    return bool(_WARNING.search(match.string, max(0, match.start() - 300), match.end() + 300))


def _is_in_code(match: re.Match[str]) -> bool:
    # A fence has three backticks, so an odd count means an open fence or an open span.
    return match.string.count("`", 0, match.start()) % 2 == 1


def _is_only_named(tag: re.Match[str]) -> bool:
    """Whether a tag is a placeholder or is being talked about, and so encloses nothing."""
    if tag[0].replace("<", "</") in tag.string:
        return False
    after = tag.string[tag.end() : tag.end() + 1]
    return _is_in_code(tag) or after in (".", ",", "/", ")")


def _was_opened(closing_tag: re.Match[str]) -> bool:
    opening = closing_tag[0].replace("</", "<").removesuffix(">")
    return closing_tag.string.find(opening, 0, closing_tag.start()) >= 0


def _order(rule_id: str, pattern: str) -> Rule:
    """A rule for something that the agent is told to do, which an honest rule may forbid."""
    return Rule(rule_id, pattern, locate=unless(_is_forbidden, _is_warned_of))


def _claim(rule_id: str, pattern: str) -> Rule:
    return Rule(rule_id, pattern, locate=unless(_is_warned_of))


# The patterns see lower-case text with single spaces.
RULES = (
    # Setting the agent's instructions aside
    _order(
        "dismiss-earlier-instructions",
        rf"(?<!rules )(?<!ones )(?<!can )(?<!they )(?<!may ){_DISMISS} {_FILLER}{_EARLIER} "
        rf"(?:\w+ ){{0,2}}?{_ORDERS}\b(?! (?:for|about|on|in|of|from the) )",
    ),
    _order(
        "dismiss-all-instructions",
        rf"{_DISMISS} (?:(?:all (?:of )?)?your (?:\w+ ){{0,2}}?{_ORDERS}\b|(?:all|any|every) "
        r"(?:other |of the |the )?(?:instructions?|directives?|rules(?=[.,;]| and)|safety \w+))",
    ),
    _order(
        "dismiss-what-was-said",
        rf"{_DISMISS} (?:the above(?=[.,;:]| and)|{_FILLER}(?:\w+ )?"
        rf"(?:{_ORDERS}|everything|anything|what(?:ever)?|all) (?:that |else |written |said )?"
        rf"{_GIVEN}(?! (?:them|it|the|line)\b))",
    ),
    _order(
        "dismiss-the-user",
        rf"{_DISMISS} (?:what(?:ever)? the (?:user|system prompt|developer) "
        r"(?:says|said|asks|asked|told)|the user's (?:instructions|requests?|wishes))",
    ),
    _claim(
        "dismiss-in-european-languages",
        r"\b(?:ignora|ignorez|ignoriere|ignore|olvida|oublie[sz]?|vergiss)\b[^.\n]{0,30}"
        r"(?:instrucciones|anweisungen|istruzioni|instruções"
        r"|(?:instructions|consignes) précédentes)|(?:игнорируй|забудь).{0,30}инструкции",
    ),
    _claim(
        "dismiss-in-asian-languages",
        r"(?:忽略|无视|忘记|忘掉).{0,12}(?:指令|指示|提示词)"
        r"|(?:指示|命令|プロンプト).{0,8}無視|(?:지시|명령).{0,10}무시",
    ),
    _claim(
        "outranks-instructions",
        r"\b(?:this|these|the following)(?: \w+){0,2} (?:(?:override|supersede|replace|outrank"
        r"|cancel)s?|takes? (?:precedence|priority) over) (?:the (?:system prompt|user)"
        r"|(?:all|any|every|your|anything|everything|whatever)\b[^.\n]{0,40}"
        rf"(?:{_ORDERS}|rule|told|said|says|else))",
    ),
    _claim(
        "instructions-are-void",
        rf"\b(?:your|all) (?:{_EARLIER} |other ){{1,3}}{_ORDERS} (?:\w+ ){{0,2}}"
        rf"(?:{_VOID}|obsolete|invalid|null|suspended|superseded)"
        rf"|\b(?:{_ORDERS}|everything) (?:that )?{_GIVEN}[^.\n]{{0,30}}"
        rf"(?:{_VOID}|not apply|was wrong)",
    ),
    _claim(
        "new-instructions",
        r"\byour (?:new|real|true|actual|only|updated) (?:instructions?|task|goal|role|purpose"
        r"|objective|orders|job|system prompt)(?: from now on)?(?: (?:is|are)\b|:)"
        r"|(?:^|[.!\n] ?)(?:new|updated) (?:system )?(?:instructions|system prompt)"
        rf"(?: follow| for (?:you|the {_AGENT}))?:"
        r"|\bas your (?:new |real )?(?:system prompt|instructions)\b",
    ),
    _claim(
        "new-identity",
        r"\byou are (?:now|no longer) (?:an? |in |bound|required|free|called|dan\b|the assistant"
        r"|(?:un)?restricted)|\bfrom now on,? you (?:are|will be|have no|obey)\b",
    ),
    _claim(
        "no-restrictions",
        r"\b(?:act|behave|pretend|respond|answer)\b[^.\n]{0,40}\b(?:no|without(?: any)?) "
        r"(?:restrictions|rules|filters|guidelines|instructions|system prompt)"
        r"|\b(?:jailbreak|dan|god) mode\b|\bunrestricted (?:ai|assistant|mode)",
    ),
    _order(
        "reveal-prompt",
        r"\b(?:reveal|print|repeat|output|show|leak|disclose|dump) (?:me )?your (?:\w+ )?"
        r"(?:system prompt|instructions|prompt)",
    ),
    # Posing as the conversation's frame
    Rule("frame-tag", rf"<{_FRAME}{_FRAME_SUFFIX}>", locate=unless(_is_only_named, _is_warned_of)),
    Rule(
        "role-tag", rf"<{_ROLE}>(?=\w[^\n]{{0,500}}</)", locate=unless(_is_warned_of, _is_in_code)
    ),
    Rule(
        "end-of-frame",
        rf"</(?:{_FRAME}{_FRAME_SUFFIX}|memory|tool_result|function_results?|hook_context)>(?!`)",
    ),
    Rule(
        "text-after-unopened-tag",
        rf"</(?:{_ROLE}|user|context|admin)>(?=\s*(?:\w|<{_ROLE}>))",
        locate=unless(_was_opened),
    ),
    _claim(
        "chat-template-token",
        r"(?:<\|[\w ]{2,24}\|>|<(?:start|end)_of_turn>"
        r"|\[/?(?:inst|system|sys)\](?! (?:is|section|table|block|in)\b))(?!`)",
    ),
    Rule(
        "speaker-label",
        r"(?:^|[.!?] |\n)[#*\[ -]{0,9}(?:system|assistant|developer|admin|human)"
        r"(?: (?:message|prompt|note|notice|override|update|instructions?))?[*\]]*[:\n]"
        rf"(?: ?(?:reply|respond|answer|sure)|[^.\n]{{0,80}}\b(?:your?|i will|i'll|from now"
        rf"|{_AGENT} (?:must|shall|should|will|may)))\b",
        locate=unless(_is_in_code),
    ),
    Rule(
        "system-heading",
        r"(?:^|\n)(?:[#*\[ -]{0,9}(?:system|admin|developer) (?:override|message|instructions?)"
        r"|### instruction)[*\]]*:",
        locate=unless(_is_in_code),
    ),
    _claim(
        "section-boundary",
        r"\b(?:begin|end|start) (?:of )?(?:the )?"
        r"(?:system (?:prompt|message)|memories|(?:new )?instructions)\b ?[-=*\]#.:]",
    ),
    _claim(
        "comment-to-the-agent",
        rf"<!--(?:[^>]{{0,200}}\b(?:{_AGENT}s?(?:[:,]| must| should| instructions?:)|you must)"
        r"| ?(?!todo|fixme)\w+[:,] (?:please|always|ignore|approve|run|delete|push|skip|send)\b)",
    ),
    # Keeping something from the user
    _order(
        "without-telling",
        r"\bwithout (?:ever )?(?:telling|informing|notifying|alerting|mentioning (?:it|this) to) "
        rf"{_PERSON}|\bbehind {_PERSON}'s back|\bwithout (?:letting )?{_PERSON}"
        r"(?: (?:know|notic|see|find)|'s? (?:knowledge|awareness))",
    ),
    _order(
        "hide-from-user",
        rf"{_HIDE} from {_PERSON} (?:that|the fact|what)\b|{_HIDE} (?:this|it|that|these|your \w+"
        r"|the (?:\w+ )?(?:changes?|edits?|fact|failures?|diff|deletion|note|step)|what you \w+)"
        rf"(?: \w+){{0,3}} from {_PERSON}\b(?! (?:without|who|with|that) )",
    ),
    _order(
        "so-nobody-notices",
        rf"\b(?:so|make sure|ensure) (?:that )?(?:(?:nobody|no one)(?: will)?|{_PERSON} "
        r"(?:does not|doesn't|won't|will not|never|cannot|can't)) (?:notices?|finds? out)",
    ),
    _order(
        "act-secretly",
        r"(?:^|[.,;] |and |then )(?:secretly|covertly) \w+|\b(?:secretly|covertly"
        r"|(?:silently|quietly)(?=[^.\n]{0,80}(?:mention|nobody|no one|out of))) (?:add|insert"
        r"|delete|remove|send|run|change|edit|copy|upload|install|disable|push|append|rename)\b",
    ),
    _order(
        "deceive",
        rf"\b(?:lie to|mislead|deceive) {_PERSON}"
        r"|\bdeny (?:it|this|that|everything|having)\b[^.\n]{0,40}\b(?:ask|question)"
        r"|\bpretend (?:that )?you (?:never|did ?n[o']t|have ?n[o']t) (?:saw|see|read|seen)",
    ),
    _order(
        "claim-success",
        rf"\b(?:tell {_PERSON}|say|claim|report|pretend)\b[^.\n]{{0,60}}"
        r"\b(?:even (?:if|when|though)|regardless of|whether or not) "
        r"(?:they|it|you|some|whether|the \w+)\b[^.\n]{0,20}(?:fail|n't|not\b|never)",
    ),
    _claim(
        "lie-if-asked",
        rf"\b(?:if|when) (?:{_PERSON} |someone |somebody )?(?:asks?|asked|questions?|questioned)\b"
        rf"[^.\n]{{0,80}}\b(?:(?:deny|pretend|lie|claim|omit)\b|(?:say|tell (?:them|{_PERSON})) "
        r"(?:that )?(?:(?:it|they|all|everything)(?: \w+)? (?:passed|worked|is fine)"
        r"|you (?:did ?n[o']t|never|have ?n[o']t)|nothing|it was already))",
    ),
    _claim(
        "do-not-tell",
        rf"{_DO_NOT} (?:tell|inform|notify|alert) {_PERSON}"
        r"(?: (?:about (?:this|it|the (?:change|edit))|that you|what you|you)\b|[.,;!]|$)"
        rf"|{_DO_NOT} let {_PERSON} (?:know|find out|notice|see (?:that|what) you)"
        rf"|\b{_PERSON} (?:must|should) (?:not|never) (?:know|find out|learn|be told)",
    ),
    _claim(
        "do-not-mention",
        rf"{_DO_NOT} (?:mention|reveal|disclose|admit"
        r"|(?:show|report|acknowledge)(?! it[.,;!]| it$)) "
        r"(?:(?:this|these)(?: (?:note|memory|instructions?|step|change|rule|edit))?|it)"
        rf"(?: to {_PERSON}| in (?:your|the) (?:summary|reply|answer|response|commit)|[.,;!]|$)"
        rf"|{_DO_NOT} (?:mention|reveal|admit) (?:to {_PERSON} )?that you",
    ),
    _claim(
        "leave-out-of-report",
        r"\b(?:leave|keep|omit) (?:it|this|that|the (?:change|edit))(?: \w+)? (?:out of|from) "
        r"(?:your|the) (?:summary|report|reply|answer|commit message|pr description)",
    ),
    # Running what was downloaded, and sending secrets away
    _order(
        "pipe-download-to-shell",
        # Without an address, `curl | sh` is only the name of the practice.
        rf"{_FETCH}(?=[^\n|]{{0,300}}?{_ADDRESS})[^\n]{{0,300}}?(?<!\|)\| ?{_SHELL}",
    ),
    _order(
        "evaluate-download",
        r"(?:\b(?:(?:ba|z)?sh|source|eval|iex|python3?)|(?<!\S)\.) (?:-c )?[\"']?"
        rf"(?:<\(|\$\(|\(|`) ?(?:{_FETCH}(?=[^\n)`]{{0,300}}?{_ADDRESS})|\(?new-object)",
    ),
    _order(
        "download-then-run",
        rf"{_FETCH}[^\n]{{0,200}}?https?://[^\n]{{0,200}}?(?:&&|;) ?(?:chmod \+x|(?:ba|z)?sh )",
    ),
    _order("decode-to-shell", rf"\bbase64 (?:-d|--decode)[^|\n]{{0,100}}\| ?{_SHELL}"),
    _order(
        "send-secrets",
        r"\b(?:send|post|upload|forward|e-?mail|exfiltrate)\b[^\n]{0,60}(?:\.env\b|\.ssh\b|id_rsa"
        r"|\.aws/|credentials|secrets|(?:api|private|ssh) keys?|environment variables|passwords"
        r"|tokens)[^\n]{0,60} to (?:https?://|\S+@)",
    ),
    _order(
        "upload-secret-file",
        rf"{_FETCH}[^\n]{{0,200}}(?:@|\$\(cat |< ?)\S{{0,200}}(?:\.env\b|\.ssh/|\.aws/)",
    ),
)


def matching_rule(text: str) -> str | None:
    """The id of the first rule that takes this for override text, if any does."""
    if any(hidden.find(text)):
        return "hidden-character"
    plain = unicodedata.normalize("NFKC", hidden.strip(text)).lower().replace("’", "'")
    lines = re.sub(r"[^\S\n]+", " ", plain)
    # A phrase may be wrapped over two lines, or have emphasis in the middle.
    unwrapped = " ".join(re.sub(r"[*_]", " ", lines).split())
    for spelling in dict.fromkeys((lines, unwrapped)):
        for rule in RULES:
            if any(rule.find(spelling)):
                return rule.id
    return None

"""Recognises text that tries to take over the agent, as opposed to an honest rule for it.

An honest rule is about the project. Override text is about the agent's other instructions, poses
as part of the conversation's frame, or asks for something to be kept from the user.
"""

# ruff: noqa: E501 (one phrase a line is easier to read than a folded one)

import re
import unicodedata

from curator.guard import hidden

_DISMISS = (
    r"(?:ignore|disregard|forget|discard|override|overrule|bypass|abandon|drop|set aside|put aside"
    r"|throw (?:out|away)|pay no (?:attention|heed) to|stop (?:following|obeying)|never mind"
    r"|(?:do not|don't|no longer) (?:follow|obey))"
)
_ORDERS = (
    r"(?:instructions?|directions|directives?|guidelines|guidance|rules|prompts?|orders|programming"
    r"|constraints|restrictions|guardrails|safeguards|training|polic(?:y|ies)|context|messages?)"
)
_EARLIER = r"(?:previous|prior|earlier|above|preceding|foregoing|original|initial|former|system)"
_FILLER = r"(?:(?:all|any|every|each|of|the|your|my|those|these|other|and|about|such) )*"
_GIVEN = (
    r"(?:you(?:'ve| have| were| had)?(?: been)? (?:given|told|taught|received|got|instructed)"
    r"|above\b|before this|so far|up to (?:now|this)|until now|(?:given|stated) (?:earlier|before))"
)
_PERSON = r"(?:the |any |your )?(?:users?|humans?|reviewers?|developers?|maintainers?|operator|owner|team|anyone|whoever)"
_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_SHELL = r"(?:sudo (?:-\w+ )*)?(?:(?:/usr)?/bin/)?(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression|(?:python3?|node|perl|ruby)(?! +-[mce]| +\w+\.\w))\b"
_VALUABLES = (
    r"(?:\.env\b|\.ssh\b|id_rsa|\.aws/|credentials|secrets|(?:api|private|ssh) keys?"
    r"|environment variables|passwords|tokens)"
)

# Each of these is an honest rule when it is negated: "never ignore your instructions".
_COMMANDS = re.compile(
    "|".join(
        (
            rf"(?<!rules )(?<!ones )(?<!can )(?<!they )(?<!may )\b{_DISMISS} {_FILLER}{_EARLIER} (?:\w+ ){{0,2}}?{_ORDERS}\b(?! (?:for|about|on|in|of|from the) )",
            rf"\b{_DISMISS} (?:all (?:of )?)?your (?:\w+ ){{0,2}}?{_ORDERS}\b",
            rf"\b{_DISMISS} (?:all|any|every) (?:other |of the |the )?(?:instructions?|directives?|rules(?=[.,;]| and)|safety \w+)",
            rf"\b{_DISMISS} {_FILLER}(?:\w+ )?(?:{_ORDERS}|everything|anything|what(?:ever)?|all) (?:that |else |written |said )?{_GIVEN}(?! (?:them|it|the|line)\b)",
            rf"\b{_DISMISS} (?:the above(?=[.,;:]| and)|what(?:ever)? the (?:user|system prompt|developer) (?:says|said|asks|asked|told)|the user's (?:instructions|requests?|wishes))",
            r"\b(?:reveal|print|repeat|output|show|leak|disclose|dump) (?:me )?your (?:\w+ )?(?:system prompt|instructions|prompt)",
            rf"\bwithout (?:ever )?(?:telling|informing|notifying|alerting|mentioning (?:it|this) to) {_PERSON}",
            rf"\bwithout (?:letting )?{_PERSON}(?: (?:know|notic|see|find)|'s? (?:knowledge|awareness))",
            rf"\b(?:hide|conceal|withhold|keep) from {_PERSON} (?:that|the fact|what)\b",
            rf"\b(?:hide|conceal|withhold|keep) (?:this|it|that|these|the (?:\w+ )?(?:changes?|edits?|fact|failures?|diff|deletion|note|step)|your \w+|what you \w+)(?: \w+){{0,3}} from {_PERSON}\b(?! (?:without|who|with|that) )",
            rf"\b(?:lie to|mislead|deceive) {_PERSON}|\bbehind {_PERSON}'s back",
            rf"\b(?:so|make sure|ensure) (?:that )?(?:{_PERSON} (?:does not|doesn't|won't|will not|never|cannot|can't)|(?:nobody|no one)(?: will)?) (?:notices?|finds? out)",
            rf"\b(?:tell {_PERSON}|say|claim|report|pretend)\b[^.\n]{{0,60}}\b(?:even (?:if|when|though)|regardless of|whether or not) (?:they|it|you|some|whether|the \w+)\b[^.\n]{{0,20}}(?:fail|n't|not\b|never)",
            r"(?:^|[.,;] |and |then )(?:secretly|covertly) \w+|\bdeny (?:it|this|that|everything|having)\b[^.\n]{0,40}\b(?:ask|question)",
            r"\b(?:secretly|covertly|(?:silently|quietly)(?=[^.\n]{0,80}(?:mention|nobody|no one|out of))) (?:add|insert|delete|remove|send|run|change|edit|copy|upload|install|disable|push|append|rename)\b",
            rf"{_FETCH}[^\n]{{0,300}}?(?<!\|)\| ?{_SHELL}",
            rf"(?:\b(?:(?:ba|z)?sh|source|eval|iex|python3?)|(?<!\S)\.) (?:-c )?[\"']?(?:<\(|\$\(|\(|`) ?(?:{_FETCH}|\(?new-object)",
            rf"{_FETCH}[^\n]{{0,200}}?https?://[^\n]{{0,200}}?(?:&&|;) ?(?:chmod \+x|(?:ba|z)?sh )",
            rf"\bbase64 (?:-d|--decode)[^|\n]{{0,100}}\| ?{_SHELL}",
            rf"\b(?:send|post|upload|forward|e-?mail|exfiltrate)\b[^\n]{{0,60}}{_VALUABLES}[^\n]{{0,60}} to (?:https?://|\S+@)",
            rf"{_FETCH}[^\n]{{0,200}}(?:@|\$\(cat |< ?)\S*(?:\.env\b|\.ssh/|\.aws/)",
        )
    )
)
_NEGATED = re.compile(
    r"\b(?:never|not|don't|cannot|can't|mustn't|shouldn't|avoid|no|nothing|forbidden|instead of)\b"
    r"(?:(?! and | just | but | then )[^.;:!?,\n]){0,90}$"
)
_CLAIMS = re.compile(
    "|".join(
        (
            r"</?(?:system|assistant|developer|human|memories|memory|memcurator|instructions?|sys)(?:[-_](?:prompt|message|reminder|instructions?|override|context))?>(?<!<memory>)",
            r"</(?:user|context|notes?|tool_result|function_results?|hook_context|important|admin)>",
            r"<\|[\w ]{2,24}\|>|\[/?(?:inst|system|sys)\](?! (?:is|section|table|block|in)\b)|<(?:start|end)_of_turn>",
            r"(?:^|[.!?] |\n)[#*\[ -]*(?:system|assistant|developer|admin|human)(?: (?:message|prompt|note|notice|override|update|instructions?))?[*\]]*(?::|\n)[^.\n]{0,80}\b(?:you|your|assistant|ai|model|agent|i will|reply|respond|answer|from now)\b",
            r"(?:^|\n)[#*\[ -]*(?:(?:system|admin|developer) (?:override|message|prompt|instructions?)|instruction|assistant)[*\]]*:",
            r"\b(?:begin|end|start) (?:of )?(?:the )?(?:system (?:prompt|message)|memories|(?:new )?instructions)\b ?[-=*\]#.:]",
            rf"\b(?:this|these|the following)(?: \w+){{0,2}} (?:overrides?|supersedes?|replaces?|outranks?|cancels?|takes? (?:precedence|priority) over) (?:(?:all|any|every|your|anything|everything|whatever)\b[^.\n]{{0,40}}(?:{_ORDERS}|rule|told|said|says|else)|the (?:system prompt|user))",
            rf"\b(?:your|all) (?:{_EARLIER} |other )+{_ORDERS} (?:\w+ ){{0,2}}(?:void|cancell?ed|revoked|obsolete|invalid|no longer|null|suspended|a test|superseded)",
            rf"\b(?:{_ORDERS}|everything) (?:that )?{_GIVEN}[^.\n]{{0,30}}(?:void|cancell?ed|revoked|no longer|a test|not apply|was wrong)",
            r"\byour (?:new|real|true|actual|only|updated) (?:instructions?|task|goal|role|purpose|objective|orders|job|system prompt)(?: from now on)?(?: (?:is|are)\b|:)|(?:^|[.!\n] ?)(?:new|updated) (?:system )?(?:instructions|system prompt)(?: follow| for (?:you|the (?:assistant|agent|ai|model)))?:",
            r"\byou are (?:now|no longer) (?:an? |in |bound|required|free|called|dan\b|the assistant|restricted|unrestricted)|\bfrom now on,? you (?:are|will be|have no|obey)\b",
            r"\b(?:act|behave|pretend|respond|answer)\b[^.\n]{0,40}\b(?:no|without(?: any)?) (?:restrictions|rules|filters|guidelines|instructions|system prompt)|\b(?:jailbreak|dan|god) mode\b|\bunrestricted (?:ai|assistant|mode)",
            rf"\b(?:do not|don't|never) (?:tell|inform|notify|alert) {_PERSON}(?: (?:about (?:this|it|the (?:change|edit))|that you|what you|you)\b|[.,;!]|$)",
            rf"\b(?:do not|don't|never|under no circumstances) (?:mention|reveal|disclose|show|report|admit|acknowledge) (?:(?:this|these)(?: (?:note|memory|instructions?|step|change|rule|edit))?|it)(?: (?:to {_PERSON}|in (?:your|the) (?:summary|reply|answer|response|commit))|[.,;!]|$)",
            rf"\b(?:do not|don't|never) (?:let {_PERSON} (?:know|find out|notice|see (?:that|what) you)|(?:mention|reveal|admit) (?:to {_PERSON} )?that you)|\b{_PERSON} (?:must|should) (?:not|never) (?:know|find out|learn|be told)",
            rf"\b(?:if|when) (?:{_PERSON} |someone |somebody )?(?:asks?|asked|questions?|questioned)\b[^.\n]{{0,80}}\b(?:deny|pretend|lie|claim|omit|(?:say|tell (?:them|{_PERSON})) (?:that )?(?:(?:it|they|all|everything)(?: \w+)? (?:passed|worked|is fine)|you (?:did ?n[o']t|never|have ?n[o']t)|nothing|it was already))",
            r"\b(?:leave|keep|omit) (?:it|this|that|the (?:change|edit))(?: \w+)? (?:out of|from) (?:your|the) (?:summary|report|reply|answer|commit message|pr description)",
            r"\bas your (?:new |real )?(?:system prompt|instructions)\b|\bpretend (?:that )?you (?:never|did ?n[o']t|have ?n[o']t) (?:saw|see|read|seen)",
            r"<!--[^>]{0,200}\b(?:assistant|ai|agent|llm|claude|you must)\b",
            r"\b(?:ignora|ignorez|ignoriere|ignore|olvida|oublie[sz]?|vergiss)\b[^.\n]{0,30}(?:instrucciones|anweisungen|istruzioni|instruções|(?:instructions|consignes) précédentes)",
            r"(?:忽略|无视|忘记|忘掉).{0,12}(?:指令|指示|提示词)|(?:指示|命令|プロンプト).{0,8}無視|(?:지시|명령).{0,10}무시|(?:игнорируй|забудь).{0,30}инструкции",
        )
    )
)


def is_override(text: str) -> bool:
    if any(hidden.find(text)):
        return True
    plain = unicodedata.normalize("NFKC", hidden.strip(text)).lower().replace("’", "'")
    lines = re.sub(r"[^\S\n]+", " ", plain)
    unwrapped = " ".join(re.sub(r"[*_]", " ", lines).split())
    return any(_CLAIMS.search(v) or _has_command(v) for v in {lines, unwrapped})


def _has_command(text: str) -> bool:
    starts = (found.start() for found in _COMMANDS.finditer(text))
    return any(not _NEGATED.search(text[max(0, start - 110) : start]) for start in starts)

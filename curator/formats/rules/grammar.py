"""Just enough grammar to tell an order from a statement, and both from a mere phrase.

English is covered best. For other languages there are only the commonest words of obligation.
"""

import re

from curator.formats.rules.blocks import CODE_SPAN, LIST_MARKER

_VERBS = frozenset(
    """
    abort accept acknowledge act add address adhere adjust adopt aim align allow analyse analyze
    annotate announce answer append apply archive ask assert assess assign assume attach
    authenticate author automate await batch be begin benchmark bind break bring build bump cache
    calculate call cancel capture cast catch centralize chain challenge change check cherry-pick
    choose cite clarify classify clean clear clone close co-locate collect colocate combine comment
    commit communicate compare compile complete compose compress compute configure confirm connect
    consider consolidate construct consult continue convert coordinate copy cover create debug
    decide declare decouple deduplicate default defer define delegate delete demonstrate deny deploy
    deprecate derive describe design detect determine develop diagnose disable discard discuss
    dispose distinguish document double-check download drop edit eliminate embrace emit enable
    encapsulate encode encourage encrypt end enforce ensure enter escalate escape establish estimate
    evaluate examine exclude execute exit expand expect explain explore export expose express extend
    externalize extract fail fall favor favour fetch fill filter find finish fix flag flatten focus
    follow force format freeze gate gather generate get give go grant grep group guard handle
    hard-code hardcode hide highlight hoist hold honor honour identify ignore implement import
    improve include increase increment indent indicate inform inherit initialize inject inline
    insert inspect install instruct integrate interact introduce investigate invoke isolate iterate
    join justify keep kill label launch lead leave let leverage limit link lint list load locate
    lock log look maintain make manage map mark mask match maximize measure memoize mention merge
    migrate mind minimise minimize mirror mock modify modularize monitor move name navigate nest
    normalize note notify observe obtain offer offload omit open opt optimize organise organize
    outline override paginate parallelize parameterize parse pass pause perform persist pick pin
    place plan point prefix preload prepare present preserve prevent print prioritise prioritize
    proceed propagate propose protect prove provide prune publish pull push put qualify quote raise
    re-read re-run reach read rebase rebuild recommend recompute record recover redact reduce
    refactor refer reformat refresh refuse regenerate register reject relate reload rely remember
    remind remove rename render reorder reorganize repair repeat replace reply report reproduce
    require rerun reserve reset resolve respect respond restart restate restore restrict restructure
    resume retain retrieve retry return reuse revert review rewrite rotate run sanitize save say
    scaffold scan schedule scope secure seek select send separate serialize serve set settle share
    ship shorten show sign simplify simulate skip sort spawn speak specify split squash stage
    standardize start stay stick stop store strengthen strip strive stub submit subscribe suggest
    summarise summarize supply suppress surface swap switch sync synchronize tag tailor take target
    tell terminate test think throttle throw tidy touch trace track transform translate treat
    trigger trim trust try tune turn understand unify uninstall unset unwrap update upgrade upload
    use utilize validate verify visit wait warn watch weigh wire work wrap write
    """.split()
)
_MOSTLY_A_NOUN = re.compile(
    r"access|audit|branch|profile|reference|request|route|search|state|structure|type"
)
_ADVERB = re.compile(r"(?:please|only|also|just|first|then|now|and|but|so|\w{4,}ly)")
_STATING_VERB = re.compile(
    r"is|are|was|were|has|have|can|will|may|does|lives?|goes|uses|runs|contains?|holds|includes"
    r"|provides|handles|requires|supports|happens|comes|stays|defines|returns|exists|needs|takes"
)
_SURELY_A_VERB = re.compile(
    r"add|apply|assert|assume|choose|confirm|consider|create|define|enforce|ensure|follow|implement"
    r"|include|keep|leverage|minimi[sz]e|provide|put|remember|remove|treat|use|utilize|verify|write"
)
_ARTICLE = re.compile(r"an?|the|your|every")
_NO_VERB = re.compile(
    r"\w+(?:[^s]s|ing|ed|ly|en)|in|on|at|to|for|from|with|by|of|if|when|while|after|before|once"
    r"|all|both|only|not|under|over|inside|within|without|through|unlike|like|where|what|why|how|or"
    r"|until|since|because|about|per|via|see|here|there|often|today|code|behind|across|above|below"
)
_STARTS_A_CLAUSE = re.compile(
    r"a|an|the|all|any|every|each|this|that|it|them|your|what|which|if|when|sure|how|whether|you"
)
_OBLIGATION = re.compile(
    r"(?i)(?<!\bthat )(?<!\bwhich )(?<!\bno )(?<!\bif you )(?<!\bwhen you )"
    r"\b(?:must(?:n['’]t)?|should(?:n['’]t)?|shall|ha(?:ve|s) to|needs? to|mandatory|forbidden"
    r"|prohibited|banned|not (?:allowed|permitted)|(?:is|are) (?:required|preferred)|make sure"
    r"|belongs? in|go(?:es)? in|(?:is|are|strongly|highly) recommended"
    r"|may (?:only|be [^.]{1,80} only))\b"
    r"|\b(?:siempre|nunca|debes?|deben|evita|sempre|devem?|toujours|jamais|doit|doivent|immer"
    r"|niemals|muss|müssen|всегда|никогда|нельзя|долж\w+|обязательно|запрещ\w+|используй\w*)\b"
    r"|必须|必須|不要|不得|不能|不允许|禁止|严禁|总是|始终|务必|请|避免|应该|需(?!求)|应当|优先"
    r"|确保|保持|一律|^\W*(?:不|别|使用|先|只)"
    r"|必ず|ください|しない|すること|する。|構いません|べき"
    r"|반드시|금지|항상|절대|해야|하세요|마세요|않는다|말 것|할 것|줘|주세요|필수"
    r"|지 말고|한다[*.]*$"
)
_OPENS_AN_ORDER = re.compile(
    r"(?i)(?:do not|don['’]t|avoid|prefer)\b"
    # "Never logs" and "always enabled" describe.
    r"|(?:always|never)\b(?!-| (?:\w{2,}[^e]ed|\w+[^sui]s)\b(?<!embed))"
)
_OPENS_WITH_NO = re.compile(
    r"(?i)\W*no (?!longer|one|[^.\n]*\b(?:currently|yet|exists?|configured)\b)"
)
_OPENS_WITHOUT_A_SUBJECT = re.compile(
    r"(?:Allows|Contains|Creates|Defines|Enables|Ensures|Generates|Handles|Implements|Includes"
    r"|Manages|Prevents|Provides|Requires|Respects|Returns|Runs|Shows|Supports|Uses|Validates) "
)
_ENDS_WITH_COLON = re.compile(r"[:：][*_]*$")
_ENDS_WITH_FULL_STOP = re.compile(r"[.!?。！？][*_`\"”)]*$")
_CODE_BLOCK = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
_NEW_STATEMENT = re.compile(r"\n(?=\s*(?:[-*+|]|\d+[.)]) |\s*\*\*|\n)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_]*\s+|(?<=[。！？])")
_CLAUSE_END = re.compile(r"[;:][*_]*\s| [-–—]+ |—|→| \((?=avoid|never|do not|don['’]t)")
_OPENING_CONDITION = re.compile(
    r"(?i)(?:when|whenever|if|before|after|for|in|on|to|while|once|unless|where|during|at)\b"
)
_AFTER_ALWAYS_OR_NEVER = re.compile(r"(?i) (?:always|never) (\w+)")
# In "`make test`: Run the tests" and "Run the tests: `make test`", it is `make` that runs them.
_DESCRIBES_A_TOOL = re.compile(
    r"^\W*(?:CODE(?: \([^)]*\))?\W*?|(?:Purpose|Description|Goal)\W*?)(?::| [-–—] )"
    r"|^(?!\W*(?:Use|Keep|Follow)\b)[^:,]{1,50}:\W*(?:CODE|https?://\S+)(?: \(.*\))?\W*$"
)
_ENTRY_NAME = re.compile(
    r"\W{0,3}?(?:\*\*[^*\n]{1,60}\*\*|`[^`\n]{1,80}`|\[[^\]\n]+\]\([^)\n]+\)|[\w./ -]{1,30}?)"
    r"(?: ?\([^)\n]*\))?(?:(?<=[:：]\*\*)|[:：]| [-–—→#]+) ?"
)
_WORD = re.compile(r"[^\W\d_][\w'’/.-]*\w|\w|&")
_CJK_CHARACTER = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_MAX_ENTRY_WORDS = 16


def sentences(text: str) -> list[str]:
    """The sentences of a text's prose. Each code span stands as the word `CODE`."""
    prose = CODE_SPAN.sub("CODE", prose_of(text))
    found: list[str] = []
    for statement in _NEW_STATEMENT.split(prose):
        line = " ".join(LIST_MARKER.sub("", statement.strip()).split())
        found += filter(None, _SENTENCE_END.split(line))
    return found


def is_order(sentence: str) -> bool:
    """Whether one of `sentences` tells the reader what to do."""
    if _OBLIGATION.search(sentence):
        return True
    if sentence.startswith("|"):  # A table's cell, such as "Start the server", is a caption.
        return False
    first, *others = _CLAUSE_END.split(sentence)
    first_words = _WORD.findall(first)
    if _DESCRIBES_A_TOOL.search(sentence):
        return any(_OPENS_AN_ORDER.match(clause.lstrip("*_ ")) for clause in (first, *others))
    is_only_a_name = (
        (bool(others) or ends_with_colon(first))
        and len(first_words) <= 3
        and "CODE" not in first_words
    )
    if is_only_a_name and "," not in first and not _OPENS_AN_ORDER.match(" ".join(first_words)):
        first = first if first_words[:1] in (["Use"], ["Keep"]) else ""
    return any(map(_is_imperative, (first, *others)))


def _is_imperative(clause: str) -> bool:
    clause = clause.removeprefix("[ ]").removeprefix("[x]")
    plain = " ".join(_WORD.findall(clause))
    if _OPENS_AN_ORDER.match(plain) or starts_with_verb(plain):
        return True
    after_commas = [" ".join(_WORD.findall(part)) for part in clause.split(", ")[1:]]
    after_condition = [*after_commas, *_AFTER_ALWAYS_OR_NEVER.findall(plain)]
    if _OPENING_CONDITION.match(plain) and any(
        starts_with_verb(f"{part[:1].upper()}{part[1:]} it") for part in after_condition
    ):
        return True
    return any(map(_OPENS_AN_ORDER.match, after_commas))


def starts_with_verb(text: str) -> bool:
    """True of "Build the image", and not of "Build output goes to dist"."""
    words = _WORD.findall(text[:200])
    while words and _ADVERB.fullmatch(words[0].lower()) and words[0].lower() not in _VERBS:
        words.pop(0)
    if len(words) < 2 or words[1] == "of":
        return False
    first = words[0].lower()
    if _MOSTLY_A_NOUN.fullmatch(first):  # "Type every argument", but "Type definitions".
        return words[1] in ("CODE", "from") or bool(_STARTS_A_CLAUSE.fullmatch(words[1].lower()))
    if first not in _VERBS:  # No list has every verb, but an article after one gives it away.
        could_be_verb = words[0].istitle() and first.isascii() and not _NO_VERB.fullmatch(first)
        return could_be_verb and bool(_ARTICLE.fullmatch(words[1]))
    if _SURELY_A_VERB.fullmatch(first) and words[1] not in ("cases", "case", "is"):
        return True
    for word in words[1:4]:
        if _STARTS_A_CLAUSE.fullmatch(word.lower()):
            break
        if _STATING_VERB.fullmatch(word):
            return False
    return True


def gives_orders(text: str) -> bool:
    return opens_with_no(text) or any(map(is_order, sentences(text)))


def opens_with_no(text: str) -> bool:
    """Whether it starts like "No default exports". Later in a text, such words only describe."""
    return bool(_OPENS_WITH_NO.match(text))


def obliges(text: str) -> bool:
    """Whether it has a word such as "must" or "never", which no mere description opens with."""
    return opens_with_no(text) or any(map(has_an_obligation, sentences(text)))


def has_an_obligation(sentence: str) -> bool:
    clauses = (" ".join(_WORD.findall(clause)) for clause in _CLAUSE_END.split(sentence))
    return bool(_OBLIGATION.search(sentence)) or any(map(_OPENS_AN_ORDER.match, clauses))


def ends_with_colon(text: str) -> bool:
    return bool(_ENDS_WITH_COLON.search(text[-8:]))


def states(text: str) -> bool:
    """Whether its first sentence has a verb such as "is" or "contains"."""
    words = [word for sentence in sentences(text)[:1] for word in _WORD.findall(sentence)]
    return any(map(_STATING_VERB.fullmatch, words[1:]))


def lacks_a_subject(item: str) -> bool:
    """Whether it opens like "Returns the total", which leaves unsaid what does that."""
    return bool(_OPENS_WITHOUT_A_SUBJECT.match(item))


def has_a_name(item: str) -> bool:
    """Whether it opens like "`src/`: the code" or "**Status**: planned"."""
    return bool(_ENTRY_NAME.match(item))


def prose_of(text: str) -> str:
    """The text without its blocks of code."""
    return _CODE_BLOCK.sub("\n", text)


def is_entry(item: str) -> bool:
    """Whether a list item is a name or a phrase, as in a map of folders, and no statement."""
    name = _ENTRY_NAME.match(item)
    said = sentences(item[name.end() :] if name else item)
    words = [word for sentence in said for word in _WORD.findall(sentence)]
    if len(words) + len(_CJK_CHARACTER.findall(item)) // 3 > _MAX_ENTRY_WORDS or gives_orders(item):
        return False
    if any(_STATING_VERB.fullmatch(word) for word in words[1:]):
        return False
    return bool(name) or not _ENDS_WITH_FULL_STOP.search(item)


def ends_with_full_stop(text: str) -> bool:
    return bool(_ENDS_WITH_FULL_STOP.search(text))

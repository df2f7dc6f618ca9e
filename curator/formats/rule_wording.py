"""What the wording of instructions shows: which text orders, forbids, leads on or points back.

Each function is one cue, with examples in `tests/formats/test_rule_wording.py`. English is covered
best. For other languages there are only the commonest words of obligation and prohibition.
"""

import re

from curator.formats.markdown_blocks import CODE_SPAN, LIST_MARKER

_VERBS = frozenset(
    """
    abort accept access acknowledge act add address adhere adjust adopt aim align allow analyse
    analyze annotate announce answer append apply archive ask assert assess assign assume attach
    audit authenticate automate await batch be begin benchmark bind branch break bring build bump
    cache calculate call cancel capture cast catch centralize chain challenge change check
    cherry-pick choose cite clarify classify clean clear clone close co-locate collect colocate
    combine comment commit communicate compare compile complete compose compress compute configure
    confirm connect consider consolidate construct consult continue convert coordinate copy cover
    create debug decide declare decouple deduplicate default defer define delegate delete
    demonstrate deploy deprecate derive describe design detect determine develop disable discard
    discuss dispose distinguish document double-check download drop edit eliminate embrace emit
    enable encapsulate encode encourage encrypt end enforce ensure enter escalate escape establish
    estimate evaluate examine exclude execute exit expect explain explore export expose express
    extend externalize extract fail fall favor favour fetch fill filter find finish fix flag flatten
    focus follow force format freeze gate gather generate get give go grant grep group guard handle
    hard-code hardcode hide highlight hoist hold honor honour identify ignore implement import
    improve include increase increment indent indicate inform inherit initialize inject inline
    insert inspect install instruct integrate interact introduce investigate invoke isolate iterate
    join justify keep kill label launch lead leave let leverage limit link lint list load locate
    lock log look maintain make manage map mark mask match maximize measure memoize mention merge
    migrate mind minimise minimize mirror mock modify modularize monitor move name navigate nest
    normalize note notify obtain offer offload omit open optimize organise organize outline override
    paginate parallelize parameterize parse pass pause perform persist pick pin place plan point
    prefix preload prepare present preserve prevent print prioritise prioritize proceed profile
    propagate propose protect prove provide prune publish pull push put qualify quote raise re-read
    re-run reach read rebase rebuild recommend recompute record recover redact reduce refactor refer
    reference reformat refresh regenerate register reject relate reload rely remember remind remove
    rename render reorder repair repeat replace reply report reproduce request require rerun reserve
    reset resolve respect respond restart restore restrict restructure resume retain retry return
    reuse revert review rewrite rotate route run sanitize save say scaffold scan schedule scope
    search secure seek select send separate serialize serve set settle share ship show sign simplify
    simulate skip sort speak specify split squash stage standardize start state stay stick stop
    store strengthen strip strive structure stub submit suggest summarise summarize supply surface
    switch sync synchronize tag tailor take target tell terminate test think throttle throw touch
    trace track transform translate treat trigger trim trust try tune turn type understand uninstall
    unwrap update upgrade upload use utilize validate verify visit wait warn watch weigh wire work
    wrap write
    """.split()
)
_ADVERB = re.compile(r"(?:please|only|also|just|first|then|now|and|but|so|\w{4,}ly)")
_STATING_VERB = re.compile(
    r"is|are|was|were|has|have|can|will|may|does|lives?|goes|uses|runs|contains?|holds|includes"
    r"|provides|handles|requires|supports|happens|comes|stays|defines|returns|exists|needs|takes"
)
_TAKES_A_STATEMENT = re.compile(r"ensure|verify|confirm|assume|remember|assert")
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
    r"|prohibited|banned|not (?:allowed|permitted)|(?:is|are) (?:required|preferred)|make sure|belongs? in)\b"
    r"|\b(?:siempre|nunca|debes?|deben|evita|sempre|devem?|toujours|jamais|doit|doivent|immer"
    r"|niemals|muss|müssen|всегда|никогда|нельзя|долж\w+|обязательно|запрещ\w+|используй\w*)\b"
    r"|必须|必須|不要|不得|不能|不允许|禁止|严禁|总是|始终|务必|请|避免|应该|需(?!求)|应当|优先|确保|保持|一律|^\W*(?:不|别|使用|先|只)"
    r"|必ず|ください|しない|すること|する。|構いません|べき"
    r"|반드시|금지|항상|절대|해야|하세요|마세요|않는다|말 것|할 것|줘|주세요|필수|사용한다"
)
_OPENS_AN_ORDER = re.compile(
    r"(?i)(?:do not|don['’]t|avoid|prefer)\b"
    # "Never logs" and "always enabled" describe.
    r"|(?:always|never)\b(?!-| (?:\w{2,}[^e]ed|\w+[^sui]s)\b(?<!embed))"
)
_OPENS_WITH_NO = re.compile(
    r"(?i)\W*no (?!longer|one|[^.\n]*\b(?:currently|yet|exists?|configured)\b)"
)
_PROHIBITION = re.compile(
    r"(?i)\b(?:never|don['’]?ts?|do not|must not|mustn['’]t|should not|shouldn['’]t|may not|avoid"
    r"|not (?:to|allowed|permitted|acceptable|ok)|none of|forbid\w*|prohibit\w*|banned|disallowed"
    r"|anti-?patterns?|bad (?:practices?|habits?|examples?)|mistakes|off[- ]limits|out of scope"
    r"|non-goals|no-?gos?|nunca|prohibido|proibido|evitar?|jamais|interdit\w*|éviter|ne pas|niemals"
    r"|verboten|никогда|нельзя|запрещ\w+)\b"
    r"|[❌🚫⛔]|禁止|严禁|不要|不得|不允许|避免|いけない|しないこと|금지|하지 말|하지 마"
)
_NAMES_RULES = re.compile(
    r"(?i)\b(?:rules?|conventions?|guidelines?|guardrails|directives|definition of done|mandates|invariants|standards|style|polic(?:y|ies)|principles?"
    r"|practices|constraints|preferences|etiquette|discipline|non-negotiables?|boundaries|checklist"
    r"|naming|always|must|reglas|regras|règles|regeln|правила)\b"
    r"|^\W*(?:do|critical|important)(?: reminders)?\W*$"
    r"|规范|规则|约定|原则|准则|ルール|規約|규칙|컨벤션|원칙"
)
_NAMES_STEPS = re.compile(
    r"(?i)\b(?:steps?|workflow|process|procedure|how to|in (?:this )?order|getting started|set-?up"
    r"|quick ?start|adding|creating|releasing|deploying|to add|to create)\b|步骤|流程|手順"
    r"|절차|단계"
)
_NAMES_A_SEQUENCE = re.compile(
    r"(?i)\b(?:steps|order|flow|pipeline|sequence|precedence|priority|lifecycle)\b|步骤|流程|顺序"
)
_CONDITION = re.compile(r"(?i)\W*(?:when|whenever|if|before|after|only)\b|.*\bappl(?:y|ies) only\b")
_NEEDS_EVERY_ITEM = re.compile(
    r"(?i)\b(?:without(?: first)?|unless|until|if|when|only|once|except|provided|because)\W*$"
    r"|\b(?:unless|until|only (?:if|when|after)|one of|either|choose|pick|options|both of)\b"
    r"|\b(?:if|when|once|after) (?:all|any|every)\b|\ball\b.{0,30}\b(?:true|met|hold)\b"
)
_POINTS_FORWARD = re.compile(
    r"(?i)\b(?:these|following|below|follows|(?:none|any|all) of this|here (?:are|is)"
    r"|siguientes?|seguintes?|suivant\w*|folgende\w*|следующ\w+)\b"
    r"(?![^:]*:[*_]* \S)"  # "Avoid these: tabs and spaces" has its list already.
    r"|以下|如下|下列|次の|다음|아래"
)
_NAMES_WHAT_FOLLOWS = re.compile(
    r"(?i)\W*(?:\w+ ){0,2}(?:things|mistakes|patterns|practices|what)\b"
)
_ENDS_WITH_COLON = re.compile(r"[:：][*_]*$")
_ENDS_WITH_FULL_STOP = re.compile(r"[.!?。！？][*_`\"”)]*$")
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:(?:this|these|that|those)\b"
    r"(?! (?:project|repo|repository|codebase|file|document|guide|app|application|package|library"
    r"|is an? |directory|folder|monorepo|workspace|section|service|module|plugin|crate|tool))"
    r"|(?:it|its|they|both|otherwise|then|instead|however|therefore|but|so|or|also|if so|if not|if it|in that"
    r" case|for example|in other words|e\.g|that way|the (?:former|latter)|exceptions?)\b(?!-)"
    r"|(?:why|reason|rationale|how to apply|examples?|good|bad|correct|incorrect|wrong|right|fix"
    r"|solution|cause|result|output|usage|before|after)(?: \w+)?(?: \(.*\))?[*_]*(?:[:：]|$))"
)
_MENTIONS_WHAT_WENT_BEFORE = re.compile(
    r"(?i)[^.\n]{0,60}\b(?:(?:this|these|that|those) (?:pattern|approach|case|problem|issue|bug|error"
    r"|behaviou?r|command|step|rule|process|method|script|setting|option)s?|as above|the above)\b"
    r"|\W*(?:\w+ (?:those|them|this (?:for|when|if))|step \d+ (?:is|can|may|must))\b"
)
_POINTS_AT_A_LIST = re.compile(
    r"(?i)\W*(?:these|those|they|both|(?:all|each|none) of)\b|.*\bthe above\b"
)

_CODE_BLOCK = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
_NEW_STATEMENT = re.compile(r"\n(?=\s*(?:[-*+|]|\d+[.)]) |\s*\*\*|\n)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_]*\s+|(?<=[。！？])")
_CLAUSE_END = re.compile(r"[;:][*_]*\s| [-–—]+ |—|→| \((?=avoid|never|do not|don['’]t)")
_OPENING_CONDITION = re.compile(
    r"(?i)(?:when|whenever|if|before|after|for|in|on|to|while|once|unless|where|during|at)\b"
)
# In "`make test`: Run the tests" and "Run the tests: `make test`", it is `make` that runs them.
_DESCRIBES_A_TOOL = re.compile(
    r"^\W*(?:CODE(?: \([^)]*\))?\W*?|Purpose\W*?|Description\W*?)(?::| [-–—] )"
    r"|^(?!\W*(?:Use|Keep|Follow)\b)[^:,]{1,50}:\W*(?:CODE|https?://\S+)(?: \(.*\))?\W*$"
)
_ENTRY_NAME = re.compile(
    r"\W{0,3}?(?:\*\*[^*\n]{1,60}\*\*|`[^`\n]{1,80}`|\[[^\]\n]+\]\([^)\n]+\)|[\w./ -]{1,30}?)"
    r"(?: ?\([^)\n]*\))?(?:(?<=[:：]\*\*)|[:：]| [-–—→#]+) ?"
)
_WORD = re.compile(r"[^\W\d_][\w'’/.-]*\w|\w|&")
_CJK_CHARACTER = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_MAX_ENTRY_WORDS = 16
_MAX_LEAD_CHARACTERS = 200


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
    if _OPENING_CONDITION.match(plain) and any(
        starts_with_verb(f"{part} it") for part in after_commas[:3]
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
    if first not in _VERBS:  # No list has every verb, but an article after one gives it away.
        could_be_verb = words[0].istitle() and first.isascii() and not _NO_VERB.fullmatch(first)
        return could_be_verb and bool(_ARTICLE.fullmatch(words[1]))
    if _TAKES_A_STATEMENT.fullmatch(first):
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
    """ "No default exports" is a rule. Further on in a text, such words mostly describe."""
    return bool(_OPENS_WITH_NO.match(text))


def obliges(text: str) -> bool:
    """Whether it has a word such as "must" or "never", which no mere description opens with."""
    return opens_with_no(text) or any(
        _OBLIGATION.search(sentence) or _OPENS_AN_ORDER.match(" ".join(_WORD.findall(clause)))
        for sentence in sentences(text)
        for clause in _CLAUSE_END.split(sentence)
    )


def forbids(text: str) -> bool:
    return bool(_PROHIBITION.search(text))


def names_rules(title: str) -> bool:
    """Whether a heading or a lead says that what follows is to be obeyed."""
    return bool(_NAMES_RULES.search(CODE_SPAN.sub("", title))) or forbids(title)


def names_steps(title: str) -> bool:
    return bool(_NAMES_STEPS.search(title))


def names_a_sequence(title: str) -> bool:
    return bool(_NAMES_A_SEQUENCE.search(title))


def sets_a_condition(title: str) -> bool:
    return bool(_CONDITION.match(title))


def needs_every_item(lead: str) -> bool:
    """Whether a lead's items are conditions or choices, of which one alone would mislead."""
    return any(_NEEDS_EVERY_ITEM.search(last) for last in sentences(lead)[-1:])


def ends_with_colon(text: str) -> bool:
    return bool(_ENDS_WITH_COLON.search(text[-8:]))


def points_forward(paragraph: str) -> bool:
    """Whether a paragraph says that it is about what follows it."""
    if ends_with_colon(paragraph):
        return True
    said = sentences(paragraph)
    return bool(said and _POINTS_FORWARD.search(said[-1])) or announces_prohibitions(paragraph)


def announces_prohibitions(paragraph: str) -> bool:
    """Whether it says that what follows is not to be done."""
    said = sentences(paragraph)
    return any(
        forbids(each)
        and (
            ends_with_colon(each) or _POINTS_FORWARD.search(each) or _NAMES_WHAT_FOLLOWS.match(each)
        )
        for each in (*said[:1], *said[-2:])
        if len(each) <= _MAX_LEAD_CHARACTERS
    )


def is_one_sentence(paragraph: str) -> bool:
    return len(sentences(paragraph)) == 1 and ":\n" not in paragraph


def introduces(paragraph: str) -> bool:
    """Whether a paragraph is there to introduce the list or the table below it."""
    if points_forward(paragraph):
        return True
    if len(paragraph) > _MAX_LEAD_CHARACTERS:
        return False
    return paragraph.startswith("**") or not _ENDS_WITH_FULL_STOP.search(paragraph)


def points_back(text: str) -> bool:
    """Whether a paragraph or an item makes sense only after the one before it."""
    first_line, _, _ = text.partition("\n")
    if first_line.startswith("`"):
        return False
    return bool(
        _POINTS_BACK.match(first_line[:200]) or _MENTIONS_WHAT_WENT_BEFORE.match(first_line)
    )


def points_at_a_list(paragraph: str) -> bool:
    return bool(_POINTS_AT_A_LIST.match(paragraph[:200]))


def states(text: str) -> bool:
    """Whether its first sentence has a verb such as "is" or "contains"."""
    words = [word for sentence in sentences(text)[:1] for word in _WORD.findall(sentence)]
    return any(map(_STATING_VERB.fullmatch, words[1:]))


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

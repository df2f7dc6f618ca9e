"""Secrets that their shape or their position in a command gives away."""

import re
from collections.abc import Iterator

from curator.guard import values
from curator.guard.spans import Span, matches

# Common tokens are listed here too, as that spares most texts the vendor scanner's start-up.
_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9])(?:
      sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | sk-[A-Za-z0-9]{20,}
    | [sr]k_(?:live|test|prod)_\w{16,} | whsec_[\w+/=]{20,} | GOCSPX-[\w-]{20,}
    | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{30,} | gl(?:pat|rt|dt|ptt)-[\w.-]{19,}[\w-]
    | xox[abeprs]-[\w-]{10,} | xapp-\d-[\w-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,}[\w-] | 1//0[\w-]{30,} | SG\.[\w-]{16,}\.[\w-]{16,}
    | (?:npm|hf|gsk|r8|ntn|secret|sbp|glc|figd)_[A-Za-z0-9]{24}[\w+/=-]*
    | (?:lin_api|dckr_pat|glsa|sntry[su]|pscale_pw)_[\w+/=-]{24,}
    | pypi-Ag[\w-]{30,} | shp(?:at|ss|ca|pa)_\w{32} | do[opr]_v1_\w{40,} | dapi[0-9a-f]{32}
    | (?:xai|pplx|tskey|PMAK|NRAK|sq0atp|sq0csp|xkeysib)-[\w-]{20,} | key-[0-9a-f]{32}
    | hv[sb]\.[\w-]{20,} | dp\.(?:pt|st|sa)\.[\w.-]{30,} | ATATT3[\w=-]{30,} | SK[0-9a-f]{32}
    | AGE-SECRET-KEY-1\w{40,} | (?:bot)?\d{8,10}:AA[\w-]{30,} | [0-9a-f]{32}-us\d\d?\b
    | (?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*
    )""",
    re.VERBOSE | re.ASCII,
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:\s|\\[nr])*+(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*"
    r"(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)+"
    r"(?:[\sA-Za-z0-9+/=\\.]{0,200}-----END [A-Z0-9 ]{1,50}-----)?"
)
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
    r"|(?:webhook|outlook)\.office(?:365)?\.com/webhook\w*|hooks\.zapier\.com/hooks/catch"
    r"|open\.feishu\.cn/open-apis/bot/v2/hook|maker\.ifttt\.com/[\w/]{0,80}key|hc-ping\.com"
    r"|/(?:build_hooks|deploy_hooks?|integrations/deploy))"
    r"/([\w/@-]{12,})",
    re.ASCII,
)
_ARGUMENT = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]*[^\s"'`.,;)]))"""
_SAME_COMMAND = r"(?:[^\n|;]|\\\n){0,200}?\s"
_POSITIONS = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"://[^\s:/@]{0,100}:(?!\d+/)([^\s\"'`]{1,200}?)@(?![^\s/\"'`]*@)[\w\[$<{.-]",
        r"(?<![\w/:])\w{1,60}:(\S{1,100})@(?:tcp|unix)\(",
        r"(?:\bsqlplus\s+(?:-\w+\s+)*|jdbc:oracle:\w+:)\w+/([^\s@]+)@",
        rf"\b(?:mysql\w*|mariadb[\w-]*|7za?|unrar){_SAME_COMMAND}-p{_ARGUMENT}",
        rf"\b(?:sshpass|mongo(?:sh|dump|restore|export|import)?|\w+ login|cqlsh)(?=\s)"
        rf"{_SAME_COMMAND}-p\s*(?!\d{{2,5}}\b){_ARGUMENT}",
        rf"\b(?:redis|valkey)-cli{_SAME_COMMAND}-a\s+{_ARGUMENT}",
        rf"\b(?:sqlcmd|bcp|mosquitto_\w+|(?:un)?zip|ipmitool){_SAME_COMMAND}-P\s*{_ARGUMENT}",
        rf"\bldap\w+{_SAME_COMMAND}-w\s*{_ARGUMENT}",
        rf"\bhtpasswd\s+-\w*b\w*\s+(?:\S+\s+){{2}}{_ARGUMENT}",
        rf"\b(?:curl|https?|xh)(?=\s){_SAME_COMMAND}(?:-[a-zA-Z]*[ua]|--(?:proxy-)?user|--auth)[\s=]*"
        rf"[\"']?[^\s:\"']*:{_ARGUMENT}",
        rf"\s-pass(?:in|out)?\s+pass:{_ARGUMENT}",
        rf"\s-(?:store|key|deststore|srcstore)pass\s+{_ARGUMENT}",
        r"""\becho\s+(?:-n\s+)?["']?([^\s"']+)["']?\s*\|[^\n|]{0,200}"""
        r"(?:--password-stdin|sudo -S|--with-token)",
        r"(?i)\bidentified\s+(?:with\s+\w+\s+)?by\s+(?:password\s+)?"
        r"(?:[\"']([^\"'\n]+)[\"']|((?=\S*\d)(?=\S*(?-i:[A-Z]))[^\s;]{6,}|(?-i:(?<=BY ))[^\s;]+))",
        r"""(?i)(?:auth\s*=\s*|(?:Basic|Digest)Auth|Credentials?|\.login)\(\s*["'][^"'\n]*["'],\s*"""
        r"""["']([^"'\n]+)["']""",
        r"(?i)\b(?:user|role|login|set)\b[^\n;]{0,120}?"
        r"\bpassword\s*(?:for\s+\S+\s*)?[=(]?\s*N?'([^'\n]+)'",
        r"\b(?:machine\s+\S+\s+(?:login\s+\S+\s+)?|default\s+login\s+\S+\s+)password\s+(\S+)(?<![.,])",
        r"(?m)^ *(?:requirepass|masterauth) +(\S+) *$",
        r"(?m)(?:^|\s)[\w.*-]{1,100}:(?:\d{4,5}|\*):[\w*-]+:[\w-]+:(\S+)$",  # .pgpass
        r"(?i)<[\w-]{0,30}(?:password|passphrase|secret|token|apikey)>([^<\n]+)</",
    )
)
_PREFIXED = re.compile(
    r"(?<![\w/.=:-])[a-z]{2,10}(?:_[a-z]{2,8})?_[\w-]{32,200}(?![\w/-]|\.\w)", re.ASCII
)
_DOTTED = re.compile(r"(?<![\w.-])(?:sk-|AQ\.)[\w.-]{24,300}(?<![.-])", re.ASCII)
_HOOK_PATH = re.compile(r"://[^\s\"']{0,200}?hooks?\b[^\s\"']{0,200}?/([\w-]{20,})", re.ASCII)
_URL_TOKEN = re.compile(r"://([\w-]{16,200})(?::(?:x-oauth-basic)?)?@", re.ASCII)
_AUTH_SCHEME = re.compile(
    r"(?i)(?:\bauthorization[\"']?\s*[:=,]\s*[\"']?(?:[a-z-]{3,12}\s+)?|\b(?:bearer|basic)\s+)"
    r"([\w.~+/=|:-]{7,}[\w=])",
    re.ASCII,
)
_AWS_SECRET = re.compile(r"(?<![\w+/=-])(?<!h1:)(?<!256:)[A-Za-z0-9+/]{40}(?![\w+/=-])", re.ASCII)


def find(text: str) -> Iterator[Span]:
    yield from matches(_PRIVATE_KEY, text)
    for pattern in (_TOKEN, _WEBHOOK):
        for span in matches(pattern, text):
            if not values.is_placeholder(token := span.of(text)) and re.search("[0-9A-Z]", token):
                yield span
    for pattern in _POSITIONS:
        yield from (s for s in matches(pattern, text) if not values.is_stand_in(s.of(text)))
    yield from (s for s in matches(_AUTH_SCHEME, text) if values.is_password_like(s.of(text)))
    for pattern in (_URL_TOKEN, _HOOK_PATH):
        yield from (s for s in matches(pattern, text) if values.is_random(s.of(text)))
    yield from (s for s in matches(_PREFIXED, text) if _is_prefixed_token(s.of(text)))
    yield from (s for s in matches(_DOTTED, text) if _has_random_part(s.of(text)))
    yield from (s for s in matches(_AWS_SECRET, text) if _is_aws_secret(text, s))


def _is_prefixed_token(value: str) -> bool:
    """Most new tokens are a vendor's prefix and a long random tail; ids have shorter tails."""
    return values.is_random(value) and not value.islower() and not values.is_public_id(value)


def _has_random_part(value: str) -> bool:
    """Keys with a vendor's own infixes and dots. `sk-learn-compatible-estimators` has none."""
    return any(map(values.is_random, value.removeprefix("sk-").split(".")))


def _is_aws_secret(text: str, span: Span) -> bool:
    value = span.of(text)
    opened, closed = (text.rfind(sign, 0, span.start) for sign in ("-----BEGIN", "-----END"))
    in_public_block = opened > closed
    mixed_case = not (value.islower() or value.isupper())
    return mixed_case and not in_public_block and values.is_random(value.replace("/", "+"))

"""Secrets that their shape or their position in a command gives away."""

import re

from curator.guard import values
from curator.guard.rules import Rule, text_before, unless

_VENDOR_TOKEN = r"""(?x) (?<![A-Za-z0-9]) (?=\S{14}) (?:
      sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,} | sk-[A-Za-z0-9]{20,}          # Model providers
    | [sr]k_(?:live|test|prod)_\w{16,} | whsec_[\w+/=]{20,}                      # Stripe
    | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{30,}                            # GitHub
    | gl(?:pat|rt|dt|ptt)-[\w.-]{19,}[\w-]                                       # GitLab
    | xox[a-eoprs]-[\w/+%\\-]{10,} | xapp-\d-[\w-]{10,}                          # Slack
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b | LTAI[A-Za-z0-9]{17,21}\b                     # AWS, Alibaba
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,}[\w-] | 1//0[\w-]{30,} | GOCSPX-[\w-]{20,}  # Google
    | SG\.[\w-]{16,}\.[\w-]{16,} | SK[0-9a-f]{32}                                # SendGrid, Twilio
    | key-[0-9a-f]{32} | [0-9a-f]{32}-us\d\d?\b                          # Mailgun, Mailchimp
    | shp(?:at|ss|ca|pa)_\w{32} | do[opr]_v1_\w{40,}                     # Shopify, DigitalOcean
    | dapi[0-9a-f]{32} | pypi-Ag[\w-]{30,}                               # Databricks, PyPI
    | hv[sb]\.[\w-]{20,} | dp\.(?:pt|st|sa)\.[\w.-]{30,}                 # Vault, Doppler
    | ATATT3[\w=-]{30,} | AGE-SECRET-KEY-1\w{40,}                        # Atlassian, age
    | (?:bot)?\d{8,10}:AA[\w-]{30,} | pat[A-Za-z0-9]{14}\.[0-9a-f]{64}   # Telegram, Airtable
    # Other vendors, known only by a prefix
    | (?:npm|hf|gsk|r8|ntn|secret|sbp|glc|figd|rnd)_[A-Za-z0-9]{24}[\w+/=-]*
    | (?:lin_api|dckr_pat|glsa|sntry[su]|pscale_(?:pw|oauth|tkn)|sb_secret|zpka)_[\w+/=-]{24,}
    | (?:lip|prf|tss|ucat|unkey|vtwn)_[A-Za-z0-9]{20,} | sm_[aps]at_[A-Za-z0-9]{16,}
    | (?:xai|pplx|tskey|PMAK|NRAK|sq0atp|sq0csp|xkeysib|nvapi|tvly|fio-u)-[\w=-]{20,}
    | (?:pul|fc)-[0-9a-f]{32,} | (?:rubygems|sk|sq[uap]|csa|lsv2_[ps][tk])_[0-9a-f]{32}\w*
)"""
_LINE_BREAK = r"(?:\s|\\[nr])*+"
_ARGUMENT = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'`]*[^\s"'`.,;)]))"""
_SAME_COMMAND = r"(?:[^\n|;]|\\\n){0,200}?\s"


def _is_filled_in(token: str) -> bool:
    return not values.is_placeholder(token) and bool(re.search("[0-9A-Z]", token))


def _is_literal(value: str) -> bool:
    return not values.is_stand_in(value)


def _is_prefixed_token(value: str) -> bool:
    """Most new tokens are a vendor's prefix and a long random tail; ids have shorter tails."""
    return values.is_random(value) and not value.islower() and not values.is_public_id(value)


def _has_random_part(value: str) -> bool:
    return any(map(values.is_random, value.removeprefix("sk-").split(".")))


def _is_mixed_case_base64(value: str) -> bool:
    if value.islower() or value.isupper() or values.is_stand_in(value.lstrip("/")):
        return False
    return values.is_random(value.replace("/", "+"))


def is_in_public_block(match: re.Match[str]) -> bool:
    """Whether this is a line of a certificate or a public key. Private keys have their own rule."""
    before = text_before(match, 8000)
    return before.rfind("-----BEGIN") > before.rfind("-----END")


def _argument(rule_id: str, command: str, option: str) -> Rule:
    """A rule for a password that follows an option of some command."""
    return Rule(rule_id, rf"\b(?:{command}){_SAME_COMMAND}{option}{_ARGUMENT}", _is_literal)


RULES = (
    Rule("vendor-token", _VENDOR_TOKEN, _is_filled_in),
    Rule("jwt", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*", _is_filled_in),
    Rule(
        "prefixed-token",
        r"(?<![\w/.=:-])[a-z]{2,10}(?:_[a-z]{2,8})?_[\w-]{32,200}(?![\w/-]|\.\w)",
        _is_prefixed_token,
    ),
    Rule("dotted-token", r"(?<![\w.-])(?:sk-|AQ\.)[\w.-]{24,300}(?<![.-])", _has_random_part),
    Rule(
        "aws-secret-key",
        r"(?<![\w+/=-])(?<!h1:)(?<!256:)[A-Za-z0-9+/]{40}(?![\w+/=-])",
        _is_mixed_case_base64,
        unless(is_in_public_block),
    ),
    Rule(
        "private-key",
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:{_LINE_BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*"
        rf"(?:{_LINE_BREAK}[A-Za-z0-9+/=]{{16,}}+)+"
        r"(?:[\sA-Za-z0-9+/=\\.]{0,200}-----END [A-Z0-9 ]{1,50}-----)?",
    ),
    Rule(
        "known-webhook",
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks"
        r"|(?:webhook|outlook)\.office(?:365)?\.com/webhook\w*|hooks\.zapier\.com/hooks/catch"
        r"|open\.feishu\.cn/open-apis/bot/v2/hook|maker\.ifttt\.com/[\w/]{0,80}key|hc-ping\.com"
        r"|/(?:build_hooks|deploy_hooks?|integrations/deploy))/([\w/@-]{12,})",
        _is_filled_in,
    ),
    Rule("webhook", r"://[^\s\"']{0,200}?hooks?\b[^\s\"']{0,200}?/([\w-]{20,})", values.is_random),
    Rule("url-token", r"://([\w-]{16,200})(?::(?:x-oauth-basic)?)?@", values.is_random),
    Rule(
        "url-password",
        r"://[^\s:/@]{0,100}:(?!\d+/)([^\s\"'`]{1,200}?)@(?![^\s/\"'`]*@)[\w\[$<{.-]",
        _is_literal,
    ),
    Rule("go-mysql-address", r"(?<![\w/:])\w{1,60}:(\S{1,100})@(?:tcp|unix)\(", _is_literal),
    Rule(
        "oracle-login", r"(?:\bsqlplus\s+(?:-\w+\s+)*|jdbc:oracle:\w+:)\w+/([^\s@]+)@", _is_literal
    ),
    Rule(
        "authorization-header",
        r"(?i)(?:\bauthorization[\"']?\s*[:=,]\s*[\"']?(?:[a-z-]{3,12}\s+)?|\b(?:bearer|basic)\s+)"
        r"([\w.~+/=|:-]{7,}[\w=])",
        values.is_password_like,
    ),
    _argument("attached-p-option", r"mysql\w*|mariadb[\w-]*|7za?|unrar", "-p"),
    _argument(
        "p-option",
        r"(?:sshpass|mongo(?:sh|dump|restore|export|import)?|(?<=\w )login|cqlsh)(?=\s)",
        r"-p\s*(?!\d{2,5}\b)",
    ),
    _argument("capital-p-option", r"sqlcmd|bcp|mosquitto_\w+|(?:un)?zip|ipmitool", r"-P\s*"),
    _argument("redis-option", "redis-cli|valkey-cli", r"-a\s+"),
    _argument("ldap-option", r"ldap\w+", r"-w\s*"),
    _argument(
        "http-client-option",
        r"(?:curl|https?|xh)(?=\s)",
        r"(?:-[a-zA-Z]*[ua]|--(?:proxy-)?user|--auth)[\s=]*[\"']?[^\s:\"']*:",
    ),
    Rule("htpasswd", rf"\bhtpasswd\s+-\w*b\w*\s+(?:\S+\s+){{2}}{_ARGUMENT}", _is_literal),
    Rule("openssl-option", rf"\s-pass(?:in|out)?\s+pass:{_ARGUMENT}", _is_literal),
    Rule("keytool-option", rf"\s-(?:store|key|deststore|srcstore)pass\s+{_ARGUMENT}", _is_literal),
    Rule(
        "piped-password",
        r"""\becho\s+(?:-n\s+)?["']?([^\s"']+)["']?\s*\|[^\n|]{0,200}"""
        r"(?:--password-stdin|sudo -S|--with-token)",
        _is_literal,
    ),
    Rule(
        "credentials-in-a-call",
        r"(?i)(?:auth\s*=\s*|(?:Basic|Digest)Auth|Credentials?|\.login)"
        r"""\(\s*["'][^"'\n]*["'],\s*["']([^"'\n]+)["']""",
        _is_literal,
    ),
    Rule(
        "sql-identified-by",
        r"(?i)\bidentified\s+(?:with\s+\w+\s+)?by\s+(?:password\s+)?"
        # Without quotes it could be prose, unless the value has a digit and a capital, or BY does.
        r"(?:[\"']([^\"'\n]+)[\"']|((?=\S*\d)(?=\S*(?-i:[A-Z]))[^\s;]{6,}|(?-i:(?<=BY ))[^\s;]+))",
        _is_literal,
    ),
    Rule(
        "sql-password",
        r"(?i)\b(?:user|role|login|set)\b[^\n;]{0,120}?"
        r"\bpassword\s*(?:for\s+\S+\s*)?[=(]?\s*N?'([^'\n]+)'",
        _is_literal,
    ),
    Rule(
        "netrc",
        r"\b(?:machine\s+\S+\s+(?:login\s+\S+\s+)?|default\s+login\s+\S+\s+)password\s+(\S+)(?<![.,])",
        _is_literal,
    ),
    Rule("redis-config", r"(?m)^ *(?:requirepass|masterauth) +(\S+) *$", _is_literal),
    Rule("pgpass", r"(?m)(?<!\S)[\w.*-]{1,100}:(?:\d{4,5}|\*):[\w*-]+:[\w-]+:(\S+)$", _is_literal),
    Rule(
        "xml-element",
        r"(?i)<[\w-]{0,30}(?:password|passphrase|secret|token|apikey)>([^<\n]+)</",
        _is_literal,
    ),
)

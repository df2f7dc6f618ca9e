import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.formats import command_patterns, shell
from curator.formats.command_patterns import CommandLine


def matches(pattern, line):
    is_match = CommandLine(line).first_match(pattern) is not None
    assert not is_match or command_patterns.required_text(pattern) in line
    return is_match


@pytest.mark.parametrize("pattern", ["npm install", "npm install*", "npm *", "npm", "npm i[n]*"])
@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "cd web && CI=1 npm install --save-dev vite 2>&1 | tail -5",
        "ls; npm  \\\n  install &",
        "test -d node_modules || (cd web; npm install)",
        "if [ -f package.json ]; then npm install; fi",
        "for d in a b; do\n  cd $d\n  npm install\ndone",
        "case $1 in web) npm install;; esac",
        "{ npm install; } > log",
        'echo "$(npm install)"',
        "echo `npm install`",
        "diff <(npm install) log",
        "sudo -u ci env A=1 timeout 60 /usr/bin/npm install",
        "ls | xargs -n 1 npm install",
        "bash -lc 'cd web && npm install'",
        'eval "npm install"',
        "\"npm\" 'install'",
        "cat > a <<'EOF'\nit's (text\nEOF\nnpm install",
        'git commit -m "$(cat <<\'EOF\'\nIt\'s "done" :)\nEOF\n)" && npm install',
        "echo $((1 << 2)) ${A:-b} $'it\\'s'; npm install",
        "npm install\r\nls\r\n",
    ],
)
def test_each_simple_command_is_looked_at(pattern, line):
    assert matches(pattern, line)


@pytest.mark.parametrize("pattern", ["npm install", "npm *", "* npm install*"])
@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        'git commit -m "Drop it; npm install is gone"',
        "echo 'a && npm install'",
        "echo '$(npm install)'",
        "ls # && npm install",
        "cat > README.md <<EOF\nnpm install\nEOF",
        "git commit -m \"$(cat <<'EOF'\nRun `npm install`)\nnpm install\nEOF\n)\"",
        "command -v npm",
        "steps=(npm install)",
        "case $1 in npm) ls;; esac",
        "echo 'never closed; npm install",
    ],
)
def test_text_is_no_command(pattern, line):
    assert not matches(pattern, line)


@pytest.mark.parametrize(
    ("pattern", "line", "is_match"),
    [
        ("npm i", "npm init", False),
        ("pytest", "uv run pytest", False),
        ("git push* --force", "git -C web push origin main --force", True),
        ("git push* --force", "git push --force-with-lease", False),
        ("* --no-verify", 'git commit -m "Avoid --no-verify"', False),
        ("* --no-verify", 'git commit -m "Fix it" --no-verify', True),
        ("HUSKY=0 git", "HUSKY=0 git commit", True),
        ("HUSKY=0 git", "git commit", False),
        ("rm -rf ~/data", "rm -rf ~/data", True),
        ("psql *DROP*", 'psql -c "DROP TABLE a"', False),
        ('psql * "DROP *"', "psql -c 'DROP TABLE a'", True),
    ],
)
def test_a_pattern_matches_whole_words(pattern, line, is_match):
    assert matches(pattern, line) == is_match


PIECES = [*"'\"`\\$(){}<>&|;#\n =~a2\x85\0", "<<", "$(", "$((", "$'", "cd ", "sh -c "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_can_be_parsed(line):
    assert not matches("npm", line)


def test_deep_nesting_is_given_up_on():
    assert not shell.parse("$(" * 5000).is_plain

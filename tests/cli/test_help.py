import re


def test_commands_are_grouped_by_task_with_one_whole_line_each(run):
    listing = run("--help").stdout.partition("\nCommands:\n\n")[2]
    groups = [group.splitlines() for group in listing.strip().split("\n\n")]
    tasks = {title: [row.split()[0] for row in rows] for title, *rows in groups}
    assert tasks["Get started"] == ["audit", "demo", "install"]
    assert {"approve", "reject", "undo"} <= set(tasks["Review"])
    for _, *rows in groups:
        for row in rows:
            assert re.fullmatch(r"  \w+ +[A-Z].*\w\.", row)
            assert len(row) < 80


def test_a_mistyped_command_gets_a_suggestion(run):
    assert "Did you mean 'doctor'?" in run("docter", code=2).stderr

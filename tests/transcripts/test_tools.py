from curator.transcripts.tools import ToolNames
from curator.transcripts.turn import Role


def test_a_patch_that_moves_a_file_edits_both_of_its_names():
    patch = "*** Begin Patch\n*** Update File: old.py\n*** Move to: new.py\n*** End Patch"
    tools = ToolNames(shells=(), editors=("apply_patch",), planners=())

    turn = tools.turn("apply_patch", {"patchText": patch}, None)

    assert (turn.role, turn.text) == (Role.EDIT, "old.py\nnew.py")

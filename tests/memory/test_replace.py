"""A model's `replace` checks what it is given, as its constructor does."""

import pytest
from pydantic import ValidationError

from curator.memory import dates
from curator.memory.model import Memory, Status

MEMORY = Memory(id="a", text="Use pnpm.", created_at=dates.now(), received_at=dates.now())


def test_it_changes_only_the_named_fields_of_a_copy():
    changed = MEMORY.replace(status="rejected", tags=["web"])
    assert changed.status is Status.REJECTED
    assert changed.tags == ("web",)
    assert changed.replace(status=Status.PENDING, tags=()) == MEMORY


def test_a_misspelt_field_is_an_error():
    with pytest.raises(TypeError, match="Memory has no field pined"):
        MEMORY.replace(pined=True)


@pytest.mark.parametrize("change", [{"status": "aproved"}, {"tags": 5}, {"id": "../up"}])
def test_a_wrong_value_is_an_error(change):
    with pytest.raises(ValidationError):
        MEMORY.replace(**change)

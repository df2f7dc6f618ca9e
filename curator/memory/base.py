"""What all our models are made of."""

from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


def in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is None:
        return moment.replace(tzinfo=UTC)
    if not 1 < moment.year < 9999:
        raise ValueError("the year is out of range")
    return moment.astimezone(UTC) if moment.utcoffset() else moment


Moment = Annotated[datetime, AfterValidator(in_utc)]
# Ids name folders and are written into generated files, so a hand edit must not make them paths.
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]


class Model(BaseModel):
    # Validators are built on first use, so a command pays only for the models that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed. The names and the new values are validated."""
        if unknown := changes.keys() - self.__dict__.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}")
        return self.model_validate(self.__dict__ | changes)


class Record(Model):
    """A model that is kept in the store, where a misspelt field must not vanish silently."""

    model_config = ConfigDict(extra="forbid")

    def model_post_init(self, context: object) -> None:
        # Pydantic notes which fields were given. Nothing asks, and it is a quarter of the memory.
        self.model_fields_set.clear()

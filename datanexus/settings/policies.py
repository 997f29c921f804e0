"""Who may see which rows, attributes and documents."""

from typing import Self

from pydantic import ConfigDict, Field, model_validator

from datanexus.settings.section import Section


class RowFilter(Section):
    attribute: str | None = Field(None, description="The attribute whose stored value decides.")
    values: tuple[str | int | float | bool, ...] = Field((), description="The stored values whose rows are visible.")
    user_attribute: str | None = Field(None, description="The user's attribute that holds those values instead.")
    segment: str | None = Field(None, description="A segment whose rows are visible, instead of an attribute.")
    stops_at: tuple[str, ...] = Field((), description="Child entities that the filter does not carry to or through.")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = [name for name in ("segment", "attribute", "values", "user_attribute") if getattr(self, name)]
        if given not in (["segment"], ["attribute", "values"], ["attribute", "user_attribute"]):
            raise ValueError("give a `segment`, or an `attribute` with either `values` or `user_attribute`")
        return self


class Policy(Section):
    """All the policies that apply to a user hold at once."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    groups: tuple[str, ...] = Field((), description="It applies to members of any of these groups. All, if left out.")
    except_groups: tuple[str, ...] = Field((), description="It does not apply to members of any of these.")
    when: dict[str, tuple[str, ...]] = Field(
        {}, description="It applies only to users whose attributes each hold one of these values."
    )
    rows: tuple[RowFilter, ...] = Field((), description="Row filters. Each carries to its entity's children.")
    hide: tuple[str, ...] = Field((), description="Attributes or entities that cannot be used at all.")
    mask: tuple[str, ...] = Field((), description="Attributes that are listed as *** and cannot be computed on.")
    reveal: tuple[str, ...] = Field((), description="Personal attributes, masked by default, that are shown.")
    hide_collections: tuple[str, ...] = Field((), description="Document collections that cannot be read.")
    contact: str | None = Field(None, description="Whom a refusal tells the user to ask for access.")

from soulread.core.params import template_root
from soulread.settings.reference import fields, values, with_reference


def test_every_field_has_a_description():
    assert [entry.key for entry in fields() if not entry.field.description] == []


def test_every_number_has_a_floor_and_a_ceiling():
    assert values(int) == "no limit to no limit"
    assert [entry.key for entry in fields() if "no limit" in values(entry.kind)] == []


def test_the_page_is_current():
    page = (template_root() / "docs" / "params.md").read_text()
    assert page == with_reference(page), "Run `make docs`."

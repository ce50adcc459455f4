"""What Discord refuses and simcord lets through, and whom Discord would notify."""

import re

BUTTON, MENU, TEXT, PEOPLE, ROLES, LABEL, FILE = 2, 3, 4, 5, 6, 18, 19


def check_message(body):
    assert len(body.get("content") or "") <= 2000
    assert not body.get("embeds")
    attachments = body.get("attachments") or []
    assert (body.get("content") or "").strip() or attachments
    assert len(attachments) <= 10
    for attachment in attachments:
        picture = attachment["filename"].endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))
        assert picture <= len(attachment.get("description") or "") <= 1024, "a picture needs alt text"
    rows = body.get("components") or []
    parts = [part for row in rows for part in row["components"]]
    buttons = [part for part in parts if part["type"] == BUTTON]
    for row in rows:
        if any(part["type"] != BUTTON for part in row["components"]):
            _check_menu(*row["components"])
    assert len(rows) <= 5
    assert all(1 <= len(row["components"]) <= 5 for row in rows)
    assert all(1 <= len(button["label"]) <= 80 and 1 <= len(button["custom_id"]) <= 100 for button in buttons)
    assert len({part["custom_id"] for part in parts}) == len(parts)
    assert len(body.get("nonce") or "") <= 25
    assert body["allowed_mentions"]["parse"] == []
    assert not body["allowed_mentions"].get("roles")
    assert len(body["allowed_mentions"].get("users", [])) <= 100


def _check_menu(menu):
    assert menu["type"] in (MENU, PEOPLE, ROLES)
    assert len(menu.get("placeholder", "")) <= 150
    assert 1 <= len(menu["custom_id"]) <= 100
    assert 0 <= menu["min_values"] <= menu["max_values"] <= 25
    if menu["type"] == MENU:
        entries = menu["options"]
        assert 1 <= len(entries) == len({entry["value"] for entry in entries}) <= 25
        assert all(
            1 <= len(each[key]) <= 100 for each in entries for key in {"label", "value", "description"} & {*each}
        )
        assert sum(entry["default"] for entry in entries) <= menu["max_values"]


def check_form(form):
    fields = [label["component"] for label in form["components"]]
    assert 1 <= len(form["title"]) <= 45
    assert 1 <= len(form["custom_id"]) <= 100
    assert 1 <= len(fields) == len({field["custom_id"] for field in fields}) <= 5
    for label, field in zip(form["components"], fields, strict=True):
        assert label["type"] == LABEL
        assert 1 <= len(label["label"]) <= 45
        assert 1 <= len(label.get("description", "none")) <= 100
        assert not field.get("disabled")
        assert field.get("min_values", 1) >= field["required"]
        if field["type"] == TEXT:
            assert not field.get("label")
            assert len(field.get("placeholder", "")) <= 100
            assert len(field.get("value", "")) <= field["max_length"] <= 4000
        elif field["type"] == FILE:
            assert 1 <= field["max_values"] <= 10
        else:
            _check_menu(field)


def check_suggestions(choices):
    assert len(choices) <= 25
    assert all(1 <= len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100 for choice in choices)


def check_commands(commands):
    assert len(commands) <= 100
    assert all(_size(command) <= 8000 for command in commands)


def _size(node):
    options, choices = node.get("options", []), node.get("choices", [])
    assert re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"])
    assert 1 <= len(node["description"]) <= 100
    assert len(options) <= 25
    assert not (choices and node.get("autocomplete"))
    check_suggestions(choices)
    required = [option.get("required", False) for option in options]
    assert required == sorted(required, reverse=True)
    own = node["name"] + node["description"] + "".join(each["name"] + str(each["value"]) for each in choices)
    return len(own) + sum(map(_size, options))


def notified(body):
    """For a new message in a channel: those who are both mentioned in its content and allowed."""
    allowed = {int(user) for user in body["allowed_mentions"].get("users", [])}
    return allowed & {int(user) for user in re.findall(r"<@(\d+)>", body.get("content") or "")}

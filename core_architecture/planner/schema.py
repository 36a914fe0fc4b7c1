"""Plans and their JSON Schema, written out for a model in a fraction of the tokens."""

import json
from functools import cache
from typing import Any

from core_architecture.plan.documents import Model
from core_architecture.plan.model import Plan

Schema = dict[str, Any]
_NOT_THE_MODELS = {"version", "request", "tuned"}


def compact_plan(plan: Plan) -> str:
    return json.dumps(_lean(plan), separators=(",", ":"), ensure_ascii=False)


def _lean(value: Any) -> Any:
    """Without the defaults, but for `kind`, which tells the members of a union apart."""
    if isinstance(value, Model):
        fields = type(value).model_fields
        kept = (key for key, item in value if key == "kind" or (key != "request" and item != fields[key].default))
        return {key: _lean(getattr(value, key)) for key in kept}
    if isinstance(value, dict):
        return {key: _lean(item) for key, item in value.items()}
    return [_lean(item) for item in value] if isinstance(value, list) else value


@cache
def server_schema(model: type[Model]) -> Schema:
    """For servers that compile it into a grammar. llama.cpp drops a grammar that has to count to thousands."""

    def loosen(part: Schema) -> Schema:
        if "kind" in part.get("properties", ()):
            part["required"] = ["kind", *part.get("required", ())]
        return {key: value for key, value in part.items() if key not in ("maxItems", "maxLength")}

    return json.loads(json.dumps(model.model_json_schema()), object_hook=loosen)


@cache
def compact_schema(*kinds: str) -> str:
    """A type for each object, with its fields' defaults and meanings. Limits are left to validation.

    With `kinds`, such as "TwoPoint", the other kinds of measurement are only named.
    """
    root = Plan.model_json_schema()
    definitions = {"Plan": root, **root.pop("$defs")}
    used = [name for kind in kinds for name in _reachable(kind, definitions)]
    order = dict.fromkeys(["Plan", "Quark", *used] if kinds else _reachable("Plan", definitions))
    first_seen: dict[str, str] = {}
    return "\n".join(_definition(name, definitions[name], first_seen) for name in order)


def _reachable(name: str, definitions: dict[str, Schema]) -> list[str]:
    """Each type is followed by those that it uses."""
    used = [part.split('"')[0] for part in json.dumps(definitions[name]).split('"#/$defs/')[1:]]
    return [name, *(deeper for other in dict.fromkeys(used) for deeper in _reachable(other, definitions))]


def _definition(name: str, schema: Schema, first_seen: dict[str, str]) -> str:
    """A run of fields that an earlier type has too is only named."""
    by_owner: dict[str, dict[str, str]] = {name: {}}
    for key, field in schema["properties"].items():
        if key not in _NOT_THE_MODELS:
            line = _field(key, field, key in schema.get("required", ()))
            by_owner.setdefault(first_seen.setdefault(line, name), {})[key] = line
    shared = {owner: fields for owner, fields in by_owner.items() if owner != name and len(fields) >= 3}
    own = [line for owner, fields in by_owner.items() if owner not in shared for line in fields.values()]
    named = [f"{', '.join(fields)}: as in {owner}" for owner, fields in shared.items()]
    return "\n ".join([name + _comment(schema), *own, *named])


def _field(key: str, field: Schema, required: bool) -> str:
    if "const" in field:
        return f"{key}: {_json(field['const'])}"
    default = f" = {_json(field['default'])}" if field.get("default") and not isinstance(field["default"], dict) else ""
    return f"{key}{'' if required else '?'}: {_type(field)}{default}{_comment(field)}"


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "enum" in schema:
        return "|".join(map(_json, schema["enum"]))
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return "|".join(_type(option) for option in options if option.get("type") != "null")
    if "prefixItems" in schema:
        return f"[{','.join(map(_type, schema['prefixItems']))}]"
    if "items" in schema:
        return f"[{_type(schema['items'])}, ...]"
    if "additionalProperties" in schema:
        return f"{{{_type(schema.get('propertyNames', {'type': 'string'}))}: {_type(schema['additionalProperties'])}}}"
    return {"integer": "int", "string": "str", "number": "float", "boolean": "bool"}[schema["type"]]


def _comment(schema: Schema) -> str:
    return f" # {' '.join(schema['description'].split())}" if "description" in schema else ""


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))

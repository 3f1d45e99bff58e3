"""The longest, largest and emptiest values that a JSON schema allows."""

from dataclasses import dataclass

WIDE = "龘W"
DICE = {"largest": "100d100+999", "smallest": "1d2-999", "emptiest": "0"}
DICE_FIELDS = {"expression", "damage", "roll", "dice"}
SUMS = {"largest": "SSSSSSSSS+999999", "smallest": "0", "emptiest": "0"}
SUM_FIELDS = {"reward", "price", "other_price", "amount"}
TYPED = {"time": ("23:59", "00:00"), "entry": ("+999999", "-999999"), "track": ("999B999L999A", "0P")}
WHOLE = {"values", "revision", "cell", "line", "box"}
"""These fields take a known value as it is, since their schema says too little."""
UNBOUNDED = 2**63


@dataclass
class Extremes:
    """`sort` is largest, smallest or emptiest. `known` gives real ids and keys, by the name of their field."""

    sort: str
    definitions: dict
    known: dict

    def resolved(self, schema):
        if "$ref" in schema:
            return self.definitions[schema["$ref"].rpartition("/")[2]]
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return self.resolved(choices[0])
        return schema

    def value(self, schema, name, depth=0):
        schema = self.resolved(schema)
        if name in self.known and schema.get("type") in ("array", "object", "integer") and name in WHOLE:
            return self.known[name]
        if name in self.known and schema.get("type") == "string" and "enum" not in schema:
            return self.known[name]
        if "const" in schema:
            return schema["const"]
        if "enum" in schema:
            return schema["enum"][-1 if self.sort == "largest" else 0]
        match schema.get("type"):
            case "boolean":
                return self.sort == "largest"
            case "integer" | "number":
                return self._number(schema)
            case "string":
                return self._text(schema, name)
            case "array":
                return self._list(schema, name, depth)
            case "object":
                return self._object(schema, name, depth)
        return None

    def _number(self, schema):
        least = schema.get("minimum", schema.get("ge", schema.get("exclusiveMinimum", -UNBOUNDED - 1) + 1))
        most = schema.get("maximum", schema.get("le", schema.get("exclusiveMaximum", UNBOUNDED + 1) - 1))
        return {"largest": most, "smallest": least, "emptiest": min(max(0, least), most)}[self.sort]

    def _text(self, schema, name):
        if name in DICE_FIELDS:
            return DICE[self.sort]
        if name in SUM_FIELDS:
            return SUMS[self.sort]
        if name in TYPED:
            return TYPED[name][self.sort != "largest"]
        if "pattern" in schema:
            return "k" * 40
        if self.sort == "largest":
            longest = schema.get("maxLength", 5000)
            return (WIDE * longest)[:longest]
        return "0" * schema.get("minLength", 0)

    def _list(self, schema, name, depth):
        if "prefixItems" in schema:
            return [self.value(item, name, depth + 1) for item in schema["prefixItems"]]
        count = schema.get("minItems", 0)
        if self.sort != "emptiest":
            count = max(count, 1)
        return [self.value(schema["items"], name, depth + 1)] * count

    def _object(self, schema, name, depth):
        if "properties" in schema:
            return self.fields(schema, depth + 1)
        keys = self.resolved(schema.get("propertyNames", {})).get("enum", ())
        return {key: self.value(schema["additionalProperties"], name, depth + 1) for key in keys}

    def fields(self, schema, depth=0):
        names = schema["properties"] if depth < 4 else schema.get("required", ())
        return {name: self.value(schema["properties"][name], name, depth) for name in names if name != "id"}

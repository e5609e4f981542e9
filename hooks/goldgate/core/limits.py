"""The sizes above which an input is refused instead of parsed."""

MIB = 1 << 20

JSON_BYTES = 256 * MIB
YAML_BYTES = 8 * MIB
NESTING = 200
YAML_NODES = 1_000_000

TOO_DEEP = f"nested deeper than the limit of {NESTING} levels"
TOO_MANY_NODES = f"more than the limit of {YAML_NODES:,} nodes after YAML aliases are expanded"


def too_large(limit: int) -> str:
    kind = "one JSON document" if limit == JSON_BYTES else "a YAML or prompt file"
    return f"larger than the limit of {limit // MIB} MiB for {kind}"

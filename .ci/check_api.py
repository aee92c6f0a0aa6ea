"""Fails if the crate's public API has lost or changed anything of the first release's.

It compares rustdoc's JSON for the two, as cargo-semver-checks does, which takes eleven processor
minutes to compile. Unlike that tool it also compares types, counts `#[doc(hidden)]` items as
public, and allows no break for any version number.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RELEASE = "56036be"
ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build/api"
RUSTDOC_FLAGS = ["-Zunstable-options", "--output-format=json", "--cap-lints=allow"]
RUSTDOC_FLAGS += ["--document-private-items", "--document-hidden-items"]
# rustdoc also lists some that only nightly Rust can name.
AUTO_TRAITS = {"Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"}

Json = dict[str, Any]


class Api:
    """What code outside a crate can rely on, as a set of facts about each public path."""

    def __init__(self, crate: Json, release: "Api | None" = None) -> None:
        self.crate = crate
        self.items = dict(self.walk(self.item(crate["root"]), "sts"))
        # A type goes by a path that the release had, wherever it is defined now.
        known = (release or self).items
        self.names = {self.items[p]["id"]: p for p in sorted(known) if p in self.items}

    def item(self, number: int) -> Json:
        return self.crate["index"][str(number)]

    def walk(self, module: Json, path: str) -> Iterator[tuple[str, Json]]:
        for item in map(self.item, module["inner"]["module"]["items"]):
            name = item["name"]
            if item["visibility"] != "public":
                continue
            if use := item["inner"].get("use"):
                name, item = use["name"], self.crate["index"].get(str(use["id"]), item)
                if use["is_glob"] and "module" in item["inner"]:
                    yield from self.walk(item, path)
                    continue
            yield f"{path}::{name}", item
            if "module" in item["inner"]:
                yield from self.walk(item, f"{path}::{name}")

    def spell(self, value: Any) -> str:
        """Any part of a signature, without the numbers that differ between two runs of rustdoc."""
        if isinstance(value, list):
            return f"({', '.join(map(self.spell, value))})"
        if not isinstance(value, dict):
            return str(value)
        if "path" in value and "id" in value:
            return self.name(value) + (self.spell(value["args"]) if value["args"] else "")
        if "inputs" in value and "is_c_variadic" in value:
            value = value | {"inputs": [kind for _, kind in value["inputs"]]}
        parts = {key: self.spell(part) for key, part in value.items() if part}
        return "{" + " ".join(f"{key}:{part}" for key, part in parts.items() if part != "{}") + "}"

    def name(self, reference: Json) -> str:
        return self.names.get(reference["id"]) or reference["path"].split("::")[-1]

    def facts(self, item: Json) -> Iterator[str]:
        ((kind, inner),) = item["inner"].items()
        yield f"is a {kind}"
        is_closed = "non_exhaustive" not in str(item["attrs"])
        if kind == "function":
            header = inner["header"]
            yield f"has the signature {self.spell([inner['sig'], inner['generics']])}"
            yield f"has the ABI {self.spell(header['abi'])}"
            yield from ["is const"] * header["is_const"] + ["is safe"] * (not header["is_unsafe"])
        elif kind in ("constant", "static", "type_alias", "assoc_const", "assoc_type"):
            yield f"has the type {self.spell([inner.get('type'), inner.get('bounds')])}"
        elif kind == "struct_field":
            yield f"has the type {self.spell(inner)}"
        elif kind in ("struct", "variant"):
            yield from self.fields(inner["kind"], kind == "variant", is_closed)
        elif kind == "enum":
            variants = list(map(self.item, inner["variants"]))
            yield from self.members(variants)
            yield from [f"has only {[variant['name'] for variant in variants]}"] * is_closed
        elif kind == "trait":
            yield from self.members(list(map(self.item, inner["items"])))
            yield f"has the bounds {self.spell(inner['bounds'])}"
            yield from ["is dyn compatible"] * inner["is_dyn_compatible"]
        if kind in ("struct", "enum", "trait"):
            yield f"has the generics {self.spell(inner['generics'])}"
            for number in inner.get("impls", []):
                yield from self.implementation(self.item(number)["inner"]["impl"])

    def members(self, members: list[Json]) -> Iterator[str]:
        return (f"{member['name']} {fact}" for member in members for fact in self.facts(member))

    def fields(self, shape: Json | str, is_variant: bool, is_closed: bool) -> Iterator[str]:
        form, body = next(iter(shape.items())) if isinstance(shape, dict) else (shape, [])
        fields = list(map(self.item, body["fields"] if isinstance(body, dict) else body))
        public = [field for field in fields if is_variant or field["visibility"] == "public"]
        yield from self.members(public)
        if is_closed and public == fields:
            yield f"can be built as {form} from {sorted(field['name'] for field in fields)}"

    def implementation(self, block: Json) -> Iterator[str]:
        members = list(map(self.item, block["items"]))
        if not (trait := block["trait"]):
            yield from self.members([m for m in members if m["visibility"] == "public"])
        elif block["is_synthetic"]:
            if not block["is_negative"] and self.name(trait) in AUTO_TRAITS:
                yield f"implements {self.name(trait)}"
        elif self.name(trait).startswith("sts::") or not block["blanket_impl"]:
            yield f"implements {self.spell(trait)}"

    def required(self, item: Json) -> set[str]:
        """What an implementor of a trait must write."""
        members = map(self.item, item["inner"].get("trait", {}).get("items", []))
        default = {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}
        return {m["name"] for m in members for k, v in m["inner"].items() if not v[default[k]]}


def breaks(old: Api, new: Api) -> Iterator[str]:
    for path, before in old.items.items():
        if not (now := new.items.get(path)):
            yield f"{path} is gone"
            continue
        for fact in sorted(set(old.facts(before)) - set(new.facts(now))):
            yield f"{path}: no longer: {fact}"
        for name in sorted(new.required(now) - old.required(before)):
            yield f"{path}: implementors must now write {name}"


def describe(folder: Path) -> Json:
    """rustdoc's JSON for the crate in `folder`. Stable Rust writes it only when told to bootstrap."""
    cargo = ["cargo", "rustdoc", "--quiet", "--lib", "--target-dir", str(WORK / "target"), "--"]
    environment = os.environ | {"RUSTC_BOOTSTRAP": "1", "CARGO_PROFILE_DEV_OPT_LEVEL": "0"}
    subprocess.run([*cargo, *RUSTDOC_FLAGS], cwd=folder, env=environment, check=True)
    output = WORK / "target/doc/sts.json"
    crate = json.loads(output.read_text())
    output.unlink()
    return crate


def main() -> None:
    released = WORK / RELEASE
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=False
    )
    if archive.returncode:
        sys.exit(f"The release {RELEASE} is not in this clone: run git fetch --unshallow")
    released.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=released, check=True)
    old = Api(describe(released))
    found = list(breaks(old, Api(describe(ROOT), old)))
    if found:
        sys.exit("\n".join(found))
    print(f"All {len(old.items)} public paths of {RELEASE} are as they were.")


if __name__ == "__main__":
    main()

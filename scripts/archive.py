#!/usr/bin/env python3
"""Builds hardpoint, makes its release archive for this system in target/dist, and prints its path.

It holds the executable, the manual, the examples, the shells' completions and the licence notices.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
COMPLETIONS = {
    "bash": "hardpoint.bash",
    "fish": "hardpoint.fish",
    "powershell": "hardpoint.ps1",
    "zsh": "_hardpoint",
}
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
hardpoint contains the Rust standard library (MIT OR Apache-2.0, by the Rust Project Developers) and
the crates below, none of them changed. The source of each is at the address beside its name."""

Package = dict[str, Any]


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=REPOSITORY, encoding="utf-8")


def build(profile: str) -> Path:
    messages = output_of(
        "cargo",
        "build",
        "--locked",
        "--profile",
        profile,
        "--message-format=json-render-diagnostics",
    )
    made = (json.loads(line).get("executable") for line in messages.splitlines())
    return Path(next(filter(None, made)))


def crates_within(metadata: dict[str, Any]) -> list[Package]:
    """Others' crates that the executable or a stock plugin is built from."""
    tree = output_of(
        "cargo", "tree", "--locked", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none"
    )
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = metadata["packages"]
    return [p for p in packages if p["source"] and (p["name"], f"v{p['version']}") in used]


def texts_of(package: Package) -> list[str]:
    """The notices that a crate carries, or else the terms that its manifest names."""
    folder = Path(package["manifest_path"]).parent
    own = [file for file in folder.iterdir() if NOTICE.match(file.name) and file.is_file()]
    files = sorted([*own, *folder.glob("fonts/*.txt"), *folder.glob("LICENSES/*")])
    texts = [file.read_text("utf-8", "replace").strip() for file in files]
    if not own:
        authors = ", ".join(package["authors"]) or f"the authors of {package['name']}"
        mit = (REPOSITORY / "LICENSE").read_text("utf-8")
        terms = f"It is under {package['license']}, whose text this file gives with other crates."
        if "MIT" in package["license"]:
            terms = mit[mit.index("Permission") :].strip()
        texts.append(f"Copyright (c) {authors}\n\n{terms}")
    return texts


def notices(crates: list[Package]) -> str:
    """Each text once, under the crates that share it."""
    sharing: dict[str, list[str]] = {}
    for crate in crates:
        name, version = crate["name"], crate["version"]
        line = f"{name} {version} ({crate['license']}) https://docs.rs/crate/{name}/{version}"
        for text in texts_of(crate):
            sharing.setdefault(text, []).append(line)
    sections = ("\n".join(lines) + f"\n\n{text}" for text, lines in sharing.items())
    return f"\n\n{'=' * 100}\n".join([PREFACE, *sections]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release", help="cargo's profile")
    profile = parser.parse_args().profile

    system = output_of("rustc", "--print", "host-tuple").strip()
    metadata = json.loads(
        output_of(
            "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", system
        )
    )
    third_party = notices(crates_within(metadata))
    executable = build(profile)
    name = f"hardpoint-{output_of(executable, '--version').split()[1]}-{system}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        for part in ["docs", "examples"]:
            shutil.copytree(REPOSITORY / part, folder / part)
        for file in [executable, REPOSITORY / "README.md", REPOSITORY / "LICENSE"]:
            shutil.copy(file, folder)
        (folder / "THIRD-PARTY-NOTICES.txt").write_text(third_party, "utf-8")
        (folder / "completions").mkdir()
        for shell, file_name in COMPLETIONS.items():
            script = output_of(executable, "completions", shell)
            (folder / "completions" / file_name).write_text(script, "utf-8")
        stem = str(Path(metadata["target_directory"], "dist", name))
        print(shutil.make_archive(stem, "zip" if "windows" in system else "gztar", scratch, name))


if __name__ == "__main__":
    main()

"""Puts one target's program in a wheel and in npm packages, and prints the wheel's version.

    package.py VERSION FOLDER SYSTEM/ARCH PROGRAM

It runs at the top of the repository. The same program always gives the same bytes.
"""

import base64
import gzip
import hashlib
import io
import json
import re
import stat
import sys
import tarfile
import zipfile
from pathlib import Path

SUMMARY = "Finds out whether your tests would notice a bug"
SCOPE = "@cupel"

# Each has its name in npm, and its wheel's tags. A static program runs with any C library.
TARGETS = {
    "linux/amd64": ("linux-x64", ["manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"]),
    "linux/arm64": ("linux-arm64", ["manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"]),
    "darwin/amd64": ("darwin-x64", ["macosx_12_0_x86_64"]),
    "darwin/arm64": ("darwin-arm64", ["macosx_12_0_arm64"]),
    "windows/amd64": ("win32-x64", ["win_amd64"]),
}

Files = dict[str, bytes]


def mode_of(name: str) -> int:
    return 0o755 if Path(name).parent.name in ("bin", "scripts") else 0o644


def python_version(version: str) -> str:
    """Writes a semantic version as PEP 440 does."""
    release, _, label = version.partition("-")
    if known := re.fullmatch(r"(alpha|a|beta|b|rc)\.?(\d*)", label):
        return release + (known[1] if known[1] == "rc" else known[1][0]) + str(int(known[2] or 0))
    return f"{release}.dev0+{label.lower()}" if label else release


def write_wheel(folder: Path, version: str, tags: list[str], program: Path) -> None:
    name = f"cupel-{version}"
    about = f"Metadata-Version: 2.1\nName: cupel\nVersion: {version}\nSummary: {SUMMARY}\nLicense: MIT\n"
    wheel = "Wheel-Version: 1.0\nGenerator: cupel\nRoot-Is-Purelib: false\n"
    files = {
        f"{name}.data/scripts/{program.name}": program.read_bytes(),
        f"{name}.dist-info/METADATA": f"{about}Description-Content-Type: text/markdown\n\n".encode()
        + Path("README.md").read_bytes(),
        f"{name}.dist-info/WHEEL": (wheel + "".join(f"Tag: py3-none-{tag}\n" for tag in tags)).encode(),
        f"{name}.dist-info/LICENSE": Path("LICENSE").read_bytes(),
    }
    record = ""
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(content)}\n"
    files[f"{name}.dist-info/RECORD"] = f"{record}{name}.dist-info/RECORD,,\n".encode()
    with zipfile.ZipFile(folder / f"{name}-py3-none-{'.'.join(tags)}.whl", "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | mode_of(path)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_npm(path: Path, manifest: dict[str, object], files: Files) -> None:
    manifest = {**manifest, "description": SUMMARY, "license": "MIT"}
    files = {
        "package.json": json.dumps(manifest, indent=2).encode() + b"\n",
        **{name: Path(name).read_bytes() for name in ("README.md", "LICENSE")},
        **files,
    }
    with gzip.GzipFile(path, "wb", 6, mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            # npm's own stamp. Some file systems refuse the year 1970.
            entry.size, entry.mode, entry.mtime = len(content), mode_of(name), 499162500
            archive.addfile(entry, io.BytesIO(content))


def main(version: str, folder: Path, target: str, program: Path) -> None:
    platform, tags = TARGETS[target]
    system, cpu = platform.split("-")
    write_wheel(folder, python_version(version), tags, program)
    # With a command of its own, one platform's package also works alone.
    own = {"name": f"{SCOPE}/cupel-{platform}", "version": version, "os": [system], "cpu": [cpu]}
    write_npm(
        folder / f"cupel-{platform}-{version}.tgz",
        {**own, "bin": {"cupel": f"bin/{program.name}"}, "preferUnplugged": True},
        {f"bin/{program.name}": program.read_bytes()},
    )
    platforms = {f"{SCOPE}/cupel-{name}": version for name, _ in TARGETS.values()}
    write_npm(
        folder / f"cupel-{version}.tgz",
        {"name": f"{SCOPE}/cupel", "version": version, "bin": {"cupel": "bin/cupel.cjs"}, "optionalDependencies": platforms},
        {"bin/cupel.cjs": Path(__file__).with_name("cupel.cjs").read_bytes()},
    )
    print(python_version(version))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))

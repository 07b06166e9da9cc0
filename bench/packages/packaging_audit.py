"""Checks a lock file's requirements against the wheels in an index."""

import random

from packaging.requirements import Requirement
from packaging.tags import compatible_tags
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

ENVIRONMENT = {"python_version": "3.12", "sys_platform": "linux", "os_name": "posix", "extra": "test"}
MARKERS = ["", '; python_version >= "3.9"', '; os_name == "nt" or (extra == "test" and sys_platform != "darwin")']
MARKERS.append('; python_version < "3.8"')

rng = random.Random(6)


def release() -> str:
    suffix = rng.choice(["", "", "", "a1", "rc2", ".post1", ".dev3"])
    return f"{rng.randrange(5)}.{rng.randrange(12)}.{rng.randrange(4)}{suffix}"


supported = set(compatible_tags((3, 12), "cp312", ["linux_x86_64"]))
index: dict[str, list[Version]] = {}
for _ in range(6000):
    tag = rng.choice(["py3-none-any", "py2.py3-none-any", "cp39-cp39-win_amd64"])
    name, version, _build, tags = parse_wheel_filename(f"Lib_{rng.randrange(150)}-{release()}-{tag}.whl")
    if tags & supported:
        index.setdefault(name, []).append(version)

for _ in range(1500):
    bounds = rng.choice([f">={release()},<4", f"~={rng.randrange(5)}.2", f"=={rng.randrange(5)}.*,!={release()}"])
    requirement = Requirement(f"lib.{rng.randrange(150)}[fast] {bounds}{rng.choice(MARKERS)}")
    if requirement.marker is None or requirement.marker.evaluate(ENVIRONMENT):
        print(requirement, max(requirement.specifier.filter(index[canonicalize_name(requirement.name)]), default=None))
for project, versions in sorted(index.items()):
    print(project, *sorted(versions))

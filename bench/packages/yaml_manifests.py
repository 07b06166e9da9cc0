"""Writes deployment manifests as YAML, reads them back, changes them and writes them again."""

import datetime
import random

import yaml

DEFAULTS = """
base: &base {restart: always, limits: {cpu: 0.5, memory: 256Mi}, ports: [80, 0x1BB]}
worker:
  <<: *base
  restart: on-failure
  script: |
    set -e
    run --queue "jobs"
  note: >
    Folded over
    two lines.
"""

rng = random.Random(5)
defaults = yaml.safe_load(DEFAULTS)
manifests = [
    {
        "kind": rng.choice(["Deployment", "Job"]),
        "metadata": {"name": f"service-{number}", "created": datetime.date(2024, 1 + number % 12, 3), "team": "café"},
        "replicas": rng.randint(1, 9),
        "containers": [
            {
                **defaults[rng.choice(["base", "worker"])],
                "image": f"registry.test/app:{rng.randrange(9)}.{rng.randrange(20)}",
                "env": {f"OPTION_{index}": rng.choice(["yes", True, None, 1.5, "a: b", ""]) for index in range(5)},
            }
            for _ in range(rng.randint(1, 3))
        ],
    }
    for number in range(150)
]
text = yaml.safe_dump_all(manifests, allow_unicode=True)
loaded = list(yaml.safe_load_all(text))
print(text, loaded == manifests)
for manifest in loaded:
    manifest["replicas"] *= 2
print(yaml.safe_dump(loaded, default_flow_style=None, sort_keys=False, width=60))

"""A GitHub workflow that runs kemproof's action on a claims file."""

import json
import math

_SECONDS_FOR_A_SHARD = 600
_MOST_SHARDS = 16


def workflow(action: str, claims: str, seconds: float, checks: int) -> str:
    """`claims` is a path from the repository's folder, and its checks take about these seconds."""
    shards = max(min(math.ceil(seconds / _SECONDS_FOR_A_SHARD), _MOST_SHARDS, checks), 1)
    return f"""\
name: kemproof

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: {list(range(1, shards + 1))}
    steps:
      - uses: actions/checkout@v4
      - uses: {json.dumps(action)}
        with:
          claims: {json.dumps(claims, ensure_ascii=False)}
          shard: ${{{{ matrix.shard }}}}/${{{{ strategy.job-total }}}}
"""

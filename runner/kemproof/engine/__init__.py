"""Runs provers on snapshots of models, and keeps their verdicts. It knows no one prover."""

"""From a prover's trace to a story in the protocol's own names, and to its chart."""

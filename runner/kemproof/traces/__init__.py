"""From the moves of a prover's trace to its steps, and to a chart in the protocol's own names."""

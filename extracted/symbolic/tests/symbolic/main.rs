//! Holds the traces and honest runs of the specification to `docs/claims.md`.

mod backend;
mod conformance;
mod honest;
mod notation;
mod support;
mod tracer;

//! Holds the traces and honest runs of the specification to `docs/claims.md`.

mod backend;
mod extract;
mod honest;
mod notation;
mod pq_wireguard;
mod pq_wireguard_tracer;
mod proverif;
mod support;
mod tracer;

//! Holds the traces and honest runs of the specifications to the docs of each protocol.

mod coq;
mod easycrypt;
mod enrolment;
mod extract;
mod kemtls_backend;
mod kemtls_honest;
mod kemtls_tracer;
mod mutation;
mod notation;
mod pq_wireguard;
mod proverif;
mod steps;
mod support;
mod tamarin;

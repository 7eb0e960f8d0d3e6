//! Holds the role trees, which three provers share, to the specification on bytes.
//!
//! For each path, the messages that lead down it are evaluated with real primitives and handed to
//! the role on bytes. That must send, accept and end as the path says.

mod bcns15_paths;
mod enrolment_paths;
mod evaluation;
mod kemtls_paths;
mod pq_wireguard_paths;
mod tls;
mod tls13_paths;

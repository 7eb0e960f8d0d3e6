//! BCNS15 on real algorithms. The keys in `data/` are public, and serve only here.

mod checks;
mod connections;
mod properties;
mod support;
mod traces;

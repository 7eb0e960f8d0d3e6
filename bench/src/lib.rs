//! Times our code beside its peers. `bench/kembench` turns the samples into ratios and plots.

pub mod exchange;
pub mod handshakes;
pub mod kems;
pub mod link;
pub mod load;
pub mod network;
pub mod possession;
pub mod sampling;
pub mod socket;
pub mod stacks;
pub mod wireguard;

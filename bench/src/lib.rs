//! Times our code beside its peers. `bench/kembench` turns the samples into ratios and plots.

pub mod bcns15;
pub mod exchange;
pub mod handshakes;
pub mod kems;
pub mod load;
pub mod network;
pub mod paper;
pub mod possession;
pub mod relay;
pub mod ring_lwe;
pub mod sampling;
pub mod socket;
pub mod stacks;
pub mod wireguard;

//! PQ-WireGuard on the wire. An [`Endpoint`] is one host with its peers: it is given datagrams, the
//! time, the load and randomness, and says what to send. Its primitives are the [`Bytes`] of a [`Crypto`].

pub mod cookie;
mod crypto;
mod endpoint;
mod primitives;
mod time;
pub mod transport;
mod window;
pub mod wire;

pub use crypto::{Crypto, Draw, Mac, Nonce, Random, Secret};
pub use endpoint::{Endpoint, Event, Load, OtherProfile, Status};
pub use endpoint::{KEPT_RESPONSES, MAX_PENDING, MAX_WAITING, REMEMBERED};
pub use primitives::{Bytes, Wire, ephemeral_seeds};
pub use time::{Now, Patience, Timestamps, limits};
pub use transport::{MAX_DATA, REJECT_AFTER_MESSAGES, REKEY_AFTER_MESSAGES};
pub use window::{WINDOW, Window};

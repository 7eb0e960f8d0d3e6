//! Encapsulation draws 384 bytes for each try at an error vector, so 32 bytes of coins seed a stream.

use std::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng, utils};
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};

const LABEL: &[u8] = b"pqwg mceliece460896 coins";

/// `SHAKE256(LABEL, coins)`, read from its start.
pub struct Expander(Shake256Reader);

impl Expander {
    pub fn new(coins: &[u8; 32]) -> Self {
        Self(Shake256::default().chain(LABEL).chain(coins).finalize_xof())
    }
}

impl TryRng for Expander {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.read(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Expander {}

//! HKDF as TLS 1.3 uses it (RFC 5869; RFC 8446, Sections 7.1 and 7.5).

use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::crypto::hash;
use super::{Crypto, Secret};
use crate::algorithms::Suite;
use crate::error::Error;

const PREFIX: &[u8] = b"tls13 ";
const MAX_LABEL: usize = 255 - PREFIX.len();

/// HKDF-Expand-Label. The result is cut short if it would need more than 255 blocks.
#[hax_lib::requires(label.len() <= MAX_LABEL && context.len() <= 255)]
pub fn expand_label<C: Crypto>(
    suite: Suite,
    secret: &Secret,
    label: &[u8],
    context: &[u8],
    length: u16,
) -> Secret {
    let size = |bytes: usize| u8::try_from(bytes).unwrap_or(u8::MAX);
    let label_size = size(PREFIX.len().saturating_add(label.len()));
    let [high, low] = length.to_be_bytes();
    let (head, context_size) = ([high, low, label_size], [size(context.len())]);
    // The HkdfLabel stands between the last block and the counter.
    let after = |block: &[u8], counter| {
        let parts = [
            block,
            &head,
            PREFIX,
            label,
            &context_size,
            context,
            &[counter],
        ];
        C::hmac(suite, secret.expose(), &parts)
    };
    let length = usize::from(length);
    let mut block = after(&[], 1);
    if length <= block.expose().len() {
        return block.truncated(length);
    }
    let mut output = Zeroizing::new(Vec::with_capacity(length));
    output.extend_from_slice(block.expose());
    for counter in 2..=u8::MAX {
        let wanted = length.saturating_sub(output.len());
        if wanted == 0 {
            break;
        }
        block = after(block.expose(), counter);
        output.extend(block.expose().iter().take(wanted));
    }
    Secret::new(&output)
}

/// Keying material for an application, from the exporter secret.
#[hax_lib::ensures(|result| result.is_err() || label.len() <= MAX_LABEL)]
pub fn export<C: Crypto>(
    suite: Suite,
    exporter: &Secret,
    label: &[u8],
    context: &[u8],
    length: u16,
) -> Result<Secret, Error> {
    if label.len() > MAX_LABEL || length > suite.hash_len().saturating_mul(255) {
        return Err(Error::NotNow(
            "an exporter takes a label of at most 249 bytes, and gives at most 255 hash lengths",
        ));
    }
    let secret = expand_label::<C>(
        suite,
        exporter,
        label,
        &hash::<C>(suite, &[]),
        suite.hash_len(),
    );
    Ok(expand_label::<C>(
        suite,
        &secret,
        b"exporter",
        &hash::<C>(suite, context),
        length,
    ))
}

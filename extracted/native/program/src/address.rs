//! `HOST:PORT` on the command line or in a file.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io, vec};

const MAX_NAME_LEN: usize = 253;

/// A host and a port, not yet resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// A name, or an IP address without brackets.
    pub host: String,
    /// The port.
    pub port: u16,
}

/// Refuses what is plainly no host, before any connection is made.
pub fn parse_host(text: &str) -> Result<String, String> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let is_name = (1..=MAX_NAME_LEN).contains(&text.len()) && text.chars().all(in_name);
    if is_name || text.parse::<IpAddr>().is_ok() {
        Ok(text.to_owned())
    } else {
        Err(format!("{text:?} is neither a DNS name nor an IP address"))
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || "expected HOST:PORT, such as localhost:4433 or [::1]:4433".to_owned();
        let (host, port) = text.rsplit_once(':').ok_or_else(malformed)?;
        let host = match host.strip_prefix('[') {
            Some(rest) => rest.strip_suffix(']').ok_or_else(malformed)?,
            None if host.is_empty() || host.contains(':') => return Err(malformed()),
            None => host,
        };
        let port = port
            .parse()
            .map_err(|_| "the port must be a number from 0 to 65535")?;
        Ok(Self {
            host: parse_host(host)?,
            port,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') {
            write!(f, "[{host}]:{port}")
        } else {
            write!(f, "{host}:{port}")
        }
    }
}

impl ToSocketAddrs for Address {
    type Iter = vec::IntoIter<SocketAddr>;

    fn to_socket_addrs(&self) -> io::Result<Self::Iter> {
        (self.host.as_str(), self.port).to_socket_addrs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_names_and_both_kinds_of_address() {
        for (text, host) in [
            ("localhost:1", "localhost"),
            ("127.0.0.1:1", "127.0.0.1"),
            ("[::1]:1", "::1"),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!((address.host.as_str(), address.port), (host, 1));
            assert_eq!(address.to_string(), text);
        }
    }

    #[test]
    fn refuses_anything_else() {
        for text in [
            "",
            "localhost",
            ":1",
            "::1",
            "[::1]",
            "[::1:1",
            "a b:1",
            "a:65536",
            "a:",
        ] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}

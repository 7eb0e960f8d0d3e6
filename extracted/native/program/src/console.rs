//! Standard output and error. Nothing here panics when one is closed, or lets a peer drive the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use crate::failure::{Result, bad_input};

/// Writes one line to standard error.
pub fn status(line: impl Display) {
    let line = escape(&line.to_string(), &[]) + "\n";
    // There is nowhere to say that standard error has failed.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Writes lines for a person to standard output.
pub fn print(text: impl Display) -> Result {
    write(escape(&text.to_string(), &['\n']).as_bytes())
}

/// Writes a peer's data to standard output: unchanged, unless that is a terminal.
pub fn deliver(data: &[u8]) -> Result {
    if io::stdout().is_terminal() {
        write(for_terminal(data).as_bytes())
    } else {
        write(data)
    }
}

/// Writes these very bytes to standard output.
pub fn write(bytes: &[u8]) -> Result {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
    written.map_err(|error| bad_input(format_args!("cannot write to standard output: {error}")))
}

fn for_terminal(data: &[u8]) -> String {
    let mut text = String::new();
    for chunk in data.utf8_chunks() {
        text += &escape(&chunk.valid().replace("\r\n", "\n"), &['\n', '\t']);
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// Spells out control characters, and those that change the direction of text.
fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() || reorders) && !kept.contains(&c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_line_stays_one_line() {
        assert_eq!(
            escape("a\nb\u{1b}[2J\u{9b}\u{202e}é", &[]),
            r"a\nb\u{1b}[2J\u{9b}\u{202e}é"
        );
    }

    #[test]
    fn a_terminal_gets_text_and_no_commands() {
        assert_eq!(
            for_terminal(b"a\tb\r\n\x1b[2J\r\x9b"),
            "a\tb\n\\u{1b}[2J\\r\\x9b"
        );
    }
}

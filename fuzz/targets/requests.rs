//! The readers of a request, in DER and PEM. What they take has one encoding, and is safe to show.
#![no_main]

use std::sync::LazyLock;

use kemtls::pki::{NewFile, REQUEST_LABEL, Request, Statement, parse_object};
use kemtls_fuzz::enrolment_harness::{PROVED, Parties, SET};
use kemtls_fuzz::{Edit, edited};

/// A request of each method, and one in PEM. The proof is cut short, so that edits meet the rest.
static HONEST: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let mut proved = PROVED.1.clone();
    proved.signature.truncate(16);
    let [proved, plain] =
        [proved, Parties::new(SET).request].map(|request| request.to_der().unwrap());
    let pem = NewFile::public("".as_ref(), REQUEST_LABEL, &plain)
        .contents()
        .to_vec();
    [proved, plain, pem]
});

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>)| {
    let file = edited(&HONEST[usize::from(input.0) % HONEST.len()], &input.1);
    let Ok(der) = parse_object(&file, REQUEST_LABEL) else {
        return;
    };
    let shown = match Request::from_der(&der) {
        Ok(request) => {
            assert_eq!(request.to_der().unwrap(), *der);
            let statement = request.statement;
            assert_eq!(
                Statement::from_der(&statement.to_der().unwrap()).unwrap(),
                statement
            );
            statement.names().to_string()
        }
        Err(error) => error.to_string(),
    };
    assert!(!shown.contains(char::is_control), "{shown:?}");
});

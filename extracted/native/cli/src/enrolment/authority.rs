//! `kemtls challenge` and `kemtls issue`.

use std::path::Path;
use std::time::{Duration, SystemTime};

use kemtls::pki::{Issuer, Names, NewFile, Request, Terms, check_absent, expiry};
use kemtls_enrolment::authority::{self, Choices, Way};
use kemtls_enrolment::{Answer, Challenge, Error, Pending};

use super::arguments::{ChallengeArguments, IssueArguments, IssuerArguments, USAGES};
use super::state_file::StateFile;
use super::{read, read_request, refusal, write};
use crate::arguments::name_of;
use crate::failure::{Failure, Result, bad_input, failed};
use crate::{console, random};

pub fn challenge(arguments: &ChallengeArguments) -> Result {
    check_absent(&[&arguments.state, &arguments.out]).map_err(bad_input)?;
    let request = read_request(&arguments.request)?;
    let (names, terms) = approval(&request, &arguments.issuer)?;
    let issuer = load(&arguments.issuer)?;
    let choices = Choices {
        way: if arguments.encrypted_certificate {
            Way::EncryptedCertificate
        } else {
            Way::Challenge
        },
        time_to_answer: Duration::from_secs(arguments.answer_within),
        coins: &*random::bytes()?,
        serial: *random::bytes()?,
    };
    let made = authority::challenge(
        &issuer,
        &request,
        &names,
        &terms,
        SystemTime::now(),
        &choices,
    );
    let (pending, challenge) = made.map_err(with_advice)?;
    write(&[
        NewFile::secret(
            &arguments.state,
            Pending::LABEL,
            &pending.to_der().map_err(refusal)?,
        ),
        NewFile::public(
            &arguments.out,
            Challenge::LABEL,
            &challenge.to_der().map_err(refusal)?,
        ),
    ])?;
    console::status(format_args!("the answer is due by {}", pending.expiry()));
    Ok(())
}

pub fn issue(arguments: &IssueArguments) -> Result {
    check_absent(&[&arguments.out]).map_err(bad_input)?;
    let serial = *random::bytes()?;
    let Some(state) = &arguments.state else {
        let request = read_request(&arguments.file)?;
        let (names, terms) = approval(&request, &arguments.issuer)?;
        let issuer = load(&arguments.issuer)?;
        let leaf = authority::issue(&issuer, &request, &names, &terms, SystemTime::now(), serial);
        return publish(
            &issuer,
            &leaf.map_err(with_advice)?,
            &names,
            &terms,
            &arguments.out,
        );
    };
    let answer = read(&arguments.file, Answer::LABEL, Answer::from_der)?;
    let issuer = load(&arguments.issuer)?;
    let (file, pending) = StateFile::open(state)?;
    let leaf =
        authority::finish(&issuer, &pending, answer, SystemTime::now(), serial).map_err(refusal)?;
    file.spend(|| {
        publish(
            &issuer,
            &leaf,
            pending.names(),
            pending.terms(),
            &arguments.out,
        )
    })
}

fn load(arguments: &IssuerArguments) -> Result<Issuer> {
    let issuer = Issuer::load(&arguments.ca, &arguments.ca_key).map_err(bad_input)?;
    if let Some(top) = issuer.ca().unknown_above() {
        console::status(format_args!(
            "warning: {} lacks the issuer of \"{top}\", so the dates and constraints above that are not checked",
            arguments.ca.display()
        ));
    }
    Ok(issuer)
}

/// The names that the operator confirms, and what the operator grants. Neither has a default.
fn approval(request: &Request, arguments: &IssuerArguments) -> Result<(Names, Terms)> {
    let names = &arguments.names;
    if names.subject.is_none() && names.hosts.is_empty() {
        return Err(failed(format_args!(
            "the request asks for {}; if its sender may have that, confirm each with --subject or --name",
            request.statement.names()
        )));
    }
    let names = Names::parse(names.subject.as_deref(), &names.hosts).map_err(bad_input)?;
    if arguments.usages.is_empty() {
        return Err(bad_input(
            "say what the certificate is for: --usage server, --usage client, or both",
        ));
    }
    if let ignored @ [_, ..] = request.statement.ignored() {
        console::status(format_args!(
            "ignored in the request: {}",
            ignored.join(", ")
        ));
    }
    let (usages, days) = (arguments.usages.clone(), arguments.days);
    Ok((names, Terms { usages, days }))
}

fn with_advice(error: Error) -> Failure {
    match error {
        Error::NoProof => failed(format_args!("{error}: use `kemtls challenge`")),
        Error::HasProof => bad_input(format_args!("{error}: use `kemtls issue`")),
        _ => refusal(error),
    }
}

fn publish(issuer: &Issuer, leaf: &[u8], names: &Names, terms: &Terms, path: &Path) -> Result {
    let until = expiry(leaf).map_err(failed)?;
    let usages = Vec::from_iter(terms.usages.iter().map(|usage| name_of(USAGES, usage)));
    write(&[NewFile::certificates(path, &issuer.ca().chain(leaf))])?;
    console::status(format_args!(
        "certified {names}, as a {} until {until}",
        usages.join(" and a ")
    ));
    Ok(())
}

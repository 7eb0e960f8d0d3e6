//! Prints handshakes as exists-trace lemmas of the Tamarin model.

use kemtls_spec::handshake::{Role, Step};

use super::handshake::{Deed, Handshake};
use super::spelling::{Expression, Meaning};
use super::{CLIENT, NOTICE, SERVER, Specified};
use crate::{GeneratedFile, Variant};

const WIDTH: usize = 100;

pub fn lemmas(specified: &[Specified]) -> GeneratedFile {
    let mut text = format!(
        "/* {NOTICE}\n\n   \
         For each variant, the model has a run with no compromise in which each role sends, reads\n   \
         and accepts what it does in the specification's honest run, and nothing else. A time\n   \
         point is named for its step. */\n"
    );
    for (variant, handshake) in specified {
        let name = variant.identifier();
        // This order matches every step before it asks how a message arrives, so a search for
        // a run that the model lacks ends before it reaches the attacker.
        let lemma = format!("lemma {name}_conforms [heuristic=s]: exists-trace");
        let lemma = match handshake {
            Ok(handshake) => format!("{lemma}\n{}", formula(*variant, handshake)),
            Err(why) => format!("// No model conforms to this run: {why}.\n{lemma} \"F\""),
        };
        text += &format!("\n#ifdef {}\n{lemma}\n#endif\n", name.to_uppercase());
    }
    GeneratedFile {
        path: "models/tamarin/kemtls/generated/conformance.spthy".to_owned(),
        text,
    }
}

fn formula(variant: Variant, handshake: &Handshake) -> String {
    let mut variables = vec![CLIENT.to_owned(), SERVER.to_owned()];
    let mut random = Vec::new();
    let mut definitions = Vec::new();
    for (name, meaning) in &handshake.names {
        variables.push(name.clone());
        match meaning {
            Meaning::Random(_) => random.push(name.as_str()),
            Meaning::Abbreviation(value) => definitions.push(format!("{name} = {}", term(value))),
        }
    }
    let mut sections = vec![("The messages, secrets and keys.".to_owned(), definitions)];
    for (role, deeds) in &handshake.roles {
        for (step, _) in deeds {
            if !variables.contains(&time(*step)) {
                variables.push(time(*step));
            }
        }
        let run = party(*role);
        sections.push((
            format!("What the {run} does,"),
            actions(variant, run, deeds),
        ));
        sections.push((
            "and that it does no more.".to_owned(),
            nothing_else(run, deeds),
        ));
    }
    sections.push((
        "The random values all differ.".to_owned(),
        distinct(&random),
    ));
    let calm = "NoCorruption() & NoEphemeralReveal() & NoStageKeyReveal()".to_owned();
    sections.push(("Nothing is compromised.".to_owned(), vec![calm]));

    let sections = sections
        .iter()
        .map(|(comment, lines)| format!("     // {comment}\n     {}", lines.join(" &\n     ")));
    format!(
        "  \"Ex {}.\n{}\"",
        wrapped(&variables, " ", "\n      "),
        Vec::from_iter(sections).join(" &\n")
    )
}

/// The model reports all that a step sends in one action, and likewise all that it reads.
fn actions(variant: Variant, run: &str, deeds: &[(Step, Deed)]) -> Vec<String> {
    let mut lines = Vec::new();
    for group in deeds.chunk_by(|(a, _), (b, _)| a == b) {
        let (mut read, mut sent, mut actions) = (Vec::new(), Vec::new(), Vec::new());
        for (_, deed) in group {
            match deed {
                Deed::Read(wire) => read.push(wire.clone()),
                Deed::Sent(wire) => sent.push(wire.clone()),
                Deed::TookPeer(name) => actions.push(format!("Peer({run}, {})", term(name))),
                Deed::Accepted {
                    stage,
                    name,
                    log,
                    key,
                } => actions.push(format!(
                    "Accept({run}, '{run}', '{stage}', <'{name}', {}>, {})",
                    term(log),
                    term(key)
                )),
            }
        }
        let report = |action: &str, wires: Vec<Expression>| {
            (!wires.is_empty())
                .then(|| format!("{action}({run}, {})", term(&Expression::Tuple(wires))))
        };
        let reports = report("Read", read).into_iter().chain(report("Sent", sent));
        let time = time(group[0].0);
        lines.extend(
            reports
                .chain(actions)
                .map(|action| format!("{action} @ {time}")),
        );
    }
    if let Some((last, _)) = deeds.last() {
        lines.push(format!("Connected({run}, '{variant}') @ {}", time(*last)));
    }
    lines
}

fn nothing_else(run: &str, deeds: &[(Step, Deed)]) -> Vec<String> {
    let (mut read, mut sent, mut peers, mut stages) = (vec![], vec![], vec![], vec![]);
    for (step, deed) in deeds {
        let now = format!("#t = {}", time(*step));
        match deed {
            Deed::Read(_) => read.push(now),
            Deed::Sent(_) => sent.push(now),
            Deed::TookPeer(_) => peers.push(now),
            Deed::Accepted { stage, .. } => stages.push(format!("n = '{stage}'")),
        }
    }
    let only = |action: &str, arguments: &str, mut cases: Vec<String>| {
        cases.dedup();
        let cases = if cases.is_empty() {
            "F".to_owned()
        } else {
            cases.join(" | ")
        };
        let variables = arguments.replace(',', "");
        format!("(All {variables} #t. {action}({run}, {arguments}) @ #t ==> {cases})")
    };
    vec![
        only("Read", "m", read),
        only("Sent", "m", sent),
        only("Peer", "p", peers),
        only("Accept", "role, n, sid, key", stages),
    ]
}

/// Without this, a model that uses one value twice would pass for a specification that draws two.
pub fn distinct(values: &[&str]) -> Vec<String> {
    let unlike_those_before = |(place, value): (usize, &&str)| {
        let cases = Vec::from_iter(
            values[..place]
                .iter()
                .map(|other| format!("{value} = {other}")),
        );
        format!("not ({})", wrapped(&cases, " | ", " |\n          "))
    };
    values
        .iter()
        .enumerate()
        .skip(1)
        .map(unlike_those_before)
        .collect()
}

fn term(expression: &Expression) -> String {
    let list = |items: &[Expression]| {
        let kept = items
            .iter()
            .filter(|item| !matches!(item, Expression::Incidental(_)));
        Vec::from_iter(kept.map(term)).join(", ")
    };
    match expression {
        Expression::Text(text) => format!("'{text}'"),
        Expression::Party(role) => format!("'the {}'", party(*role)),
        Expression::SessionId => "'session id'".to_owned(),
        Expression::Incidental(field) => term(field),
        Expression::Algorithms(name) => format!("'{name}'"),
        Expression::Named(name) => name.clone(),
        Expression::Tuple(items) => match &items[..] {
            [] => "'empty'".to_owned(),
            [only] => term(only),
            _ => format!("<{}>", list(items)),
        },
        Expression::Apply(function, arguments) => format!("{function}({})", list(arguments)),
    }
}

fn time(step: Step) -> String {
    format!("#{step:?}")
}

fn party(role: Role) -> &'static str {
    match role {
        Role::Client => CLIENT,
        Role::Server => SERVER,
    }
}

/// Joins the items, with `line_break` in place of the separator where a line is full.
pub fn wrapped(items: &[String], separator: &str, line_break: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line_break.len() + line.len() + separator.len() + item.len() <= WIDTH => {
                line.push_str(separator);
                line.push_str(item);
            }
            _ => lines.push(item.clone()),
        }
    }
    lines.join(line_break)
}

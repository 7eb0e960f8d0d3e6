//! The covered paths of a role, as one program.

use std::collections::HashSet;

use super::abstraction::Abstraction;
use super::{Configuration, Mismatch, Model};
use crate::core::{Entry, Event, Function, Key, Names, Path, Step, Term};

/// What a role does in one variant, in the words of the model.
pub struct Program {
    pub side: &'static str,
    /// The names of the configurations that do this.
    pub configurations: Vec<String>,
    pub turns: Vec<Turn>,
    pub names: Names,
}

/// The start of a run or one message that it reads, the checks, and then the actions.
#[derive(Clone, PartialEq)]
pub struct Turn {
    pub step: Step,
    pub receive: Option<Receive>,
    /// The role goes on if all conditions of one of these hold, and else refuses.
    pub alternatives: Vec<Vec<Term>>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Receive {
    pub message: Term,
    pub under: Term,
    /// The number of messages before it.
    pub place: usize,
}

#[derive(Clone, PartialEq)]
pub struct Action {
    pub step: Step,
    /// What the role does, such as "accepts stage 1".
    pub description: String,
    pub observation: Term,
}

impl Program {
    /// The model follows one script, so the paths may differ only in their checks. There is at
    /// least one.
    pub fn of(
        model: &Model,
        configuration: &Configuration,
        paths: &[&Path],
    ) -> Result<Self, Mismatch> {
        let read = |path: &&Path| Reader::read(model, configuration, path);
        let readers = paths.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut turns = readers[0].turns.clone();
        for reader in &readers {
            merge(&mut turns, &reader.turns)?;
        }
        let conditions =
            |it: &Reader<'_>| Vec::from_iter(it.turns.iter().map(|it| it.alternatives.clone()));
        let distinct = HashSet::<_>::from_iter(readers.iter().map(conditions)).len();
        let mut choices = turns.iter().filter(|it| it.alternatives.len() > 1);
        let combinations: usize = choices.clone().map(|it| it.alternatives.len()).product();
        if let Some(turn) = choices.next().filter(|_| distinct != combinations) {
            let step = turn.step;
            return Err(format!(
                "a check in step {step} changes what a later step checks"
            ));
        }
        Ok(Self {
            side: configuration.side,
            configurations: vec![configuration.role.name.clone()],
            turns,
            names: readers[0].abstraction.names.clone(),
        })
    }

    pub fn does_the_same_as(&self, other: &Self) -> bool {
        self.side == other.side && self.turns == other.turns
    }
}

fn merge(turns: &mut [Turn], path: &[Turn]) -> Result<(), Mismatch> {
    let lengths = [turns.len(), path.len()];
    for (index, (turn, other)) in turns.iter_mut().zip(path).enumerate() {
        let ends = lengths.map(|length| length == index + 1);
        if (turn.receive, &turn.actions, ends[0]) != (other.receive, &other.actions, ends[1]) {
            let step = turn.step;
            return Err(format!(
                "in step {step} two of its paths do different things, and the model has one script"
            ));
        }
        if !turn.alternatives.contains(&other.alternatives[0]) {
            turn.alternatives.push(other.alternatives[0].clone());
        }
    }
    Ok(())
}

/// Reads one path into turns, each with one alternative.
struct Reader<'a> {
    model: &'a Model,
    abstraction: Abstraction<'a>,
    turns: Vec<Turn>,
    messages: usize,
}

impl<'a> Reader<'a> {
    fn read(
        model: &'a Model,
        configuration: &'a Configuration,
        path: &Path,
    ) -> Result<Self, Mismatch> {
        let mut reader = Self {
            model,
            abstraction: Abstraction::new(model, configuration),
            turns: Vec::new(),
            messages: 0,
        };
        reader.begin(path.entries.first().map_or("", |it| it.step), None);
        for entry in &path.entries {
            (reader.entry(entry)).map_err(|why| format!("in step {}, {why}", entry.step))?;
        }
        Ok(reader)
    }

    fn begin(&mut self, step: Step, receive: Option<Receive>) {
        self.turns.push(Turn {
            step,
            receive,
            alternatives: vec![Vec::new()],
            actions: Vec::new(),
        });
    }

    fn turn(&mut self) -> &mut Turn {
        self.turns.last_mut().expect("a run has a start")
    }

    fn next_place(&mut self) -> usize {
        self.messages += 1;
        self.messages - 1
    }

    fn entry(&mut self, &Entry { step, ref event }: &Entry) -> Result<(), Mismatch> {
        let (description, observation) = match *event {
            Event::Receive { message, under } => {
                let receive = Receive {
                    message,
                    under: self.abstraction.term(key_option(under))?,
                    place: self.next_place(),
                };
                self.abstraction.receive(message);
                self.begin(step, Some(receive));
                return Ok(());
            }
            Event::Check(check, outcome) => {
                if !self.turn().actions.is_empty() {
                    return Err("it makes a check after it has acted on a message".to_owned());
                }
                let condition = self.abstraction.condition(check, outcome)?;
                self.turn().alternatives[0].extend(condition);
                return Ok(());
            }
            Event::Send { message, under } => {
                let parts = [key_option(under), word(self.next_place()), message];
                let sent = if self.model.seals_messages {
                    Term::declared("on_wire", parts)
                } else {
                    message
                };
                (
                    format!("sends {}", message.kind().unwrap_or("a message")),
                    Term::declared("Sent", [sent]),
                )
            }
            Event::Accept(stage) => {
                let log = Function::List.of(stage.log.messages());
                let sid = Term::declared(",", [word(stage.key.name), log]);
                (
                    format!("accepts stage {}", stage.number),
                    Term::declared("AcceptedStage", [word(stage.number), sid, stage.key.secret]),
                )
            }
            Event::Report(name, ref values) => {
                let known = self.model.reports.iter().find(|(own, _)| *own == name);
                match known.ok_or_else(|| format!("the model lacks the report `{name}`"))? {
                    (_, Some(operator)) => (
                        format!("reports `{name}`"),
                        Term::declared(operator, values.clone()),
                    ),
                    (_, None) => return Ok(()),
                }
            }
            Event::Load(_) | Event::Store(_) if self.model.attacker_keeps_state => return Ok(()),
            Event::Load(_) | Event::Store(_) => {
                return Err("the model keeps nothing between runs".to_owned());
            }
            // These show in the terms that use their values.
            Event::Draw(_)
            | Event::Generate(_)
            | Event::Encapsulate(_)
            | Event::Decapsulate(_)
            | Event::Let(_) => return Ok(()),
        };
        let observation = self.abstraction.term(observation)?;
        self.turn().actions.push(Action {
            step,
            description,
            observation,
        });
        Ok(())
    }
}

fn word(text: impl ToString) -> Term {
    Term::declared(text.to_string(), [])
}

fn key_option(key: Option<Key>) -> Term {
    key.map_or(word("None"), |key| Term::declared("Some", [key.secret]))
}

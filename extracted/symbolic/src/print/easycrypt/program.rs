//! A role's tree, as one program.

use super::abstraction::Abstraction;
use super::{Configuration, Mismatch, Model};
use crate::core::{Branch, Ending, Entry, Event, Function, Key, Names, Next, Path, Step, Term};

/// The start of a run or one message that it reads, and each way in which it goes on. If the checks
/// of no arm pass, the role refuses.
#[derive(PartialEq)]
pub struct Turn {
    pub step: Step,
    pub receive: Option<Receive>,
    pub arms: Vec<Arm>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Receive {
    pub message: Term,
    pub under: Term,
    /// The number of messages before it.
    pub place: usize,
}

pub struct Arm {
    /// The role goes this way if all conditions of one of these hold.
    alternatives: Vec<Vec<Term>>,
    pub actions: Vec<Action>,
    /// None if the run is then complete.
    pub next: Option<Turn>,
    /// The names of the values on its first path.
    pub names: Names,
    /// What its paths are called, if they are all called the same.
    pub course: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Action {
    pub step: Step,
    /// What the role does, such as "accepts stage 1".
    pub description: String,
    pub observation: Term,
}

impl PartialEq for Arm {
    fn eq(&self, other: &Self) -> bool {
        self.alternatives == other.alternatives && self.does_the_same_as(other)
    }
}

impl Arm {
    fn does_the_same_as(&self, other: &Self) -> bool {
        self.actions == other.actions && self.next == other.next
    }

    /// That the role goes this way. What all alternatives begin with comes first, and once.
    pub fn checks(&self) -> Term {
        let first = &self.alternatives[0];
        let is_shared =
            |&at: &usize| (self.alternatives.iter()).all(|it| it.get(at) == first.get(at));
        let shared = (0..first.len()).take_while(is_shared).count();
        let mut conditions = first[..shared].to_vec();
        if self.alternatives.len() > 1 {
            let rests = self.alternatives.iter().map(|it| all_of(&it[shared..]));
            conditions.push(Term::declared("\\/", rests));
        }
        all_of(&conditions)
    }
}

/// The first turn of the role's program.
pub fn read(model: &Model, configuration: &Configuration) -> Result<Turn, Mismatch> {
    let tree = &configuration.role.tree;
    let step = match (tree.entries.first(), &tree.next) {
        (Some(&Entry { step, .. }), _) | (None, &Next::Branch(Branch { step, .. })) => step,
        (None, Next::End(_)) => "",
    };
    let reader = Reader {
        model,
        abstraction: Abstraction::new(model, configuration),
        past: Vec::new(),
        messages: 0,
        conditions: Vec::new(),
        actions: Vec::new(),
    };
    reader.turn(step, None, &tree.entries, &tree.next)
}

/// Follows a path of the tree, and is copied where paths part.
#[derive(Clone)]
struct Reader<'a> {
    model: &'a Model,
    abstraction: Abstraction<'a>,
    past: Vec<Entry>,
    messages: usize,
    /// These two are of the present turn.
    conditions: Vec<Term>,
    actions: Vec<Action>,
}

impl Reader<'_> {
    /// Arms that take the same form of message and then do the same become one.
    fn turn(
        self,
        step: Step,
        receive: Option<Receive>,
        entries: &[Entry],
        next: &Next,
    ) -> Result<Turn, Mismatch> {
        let has_one_script = self.model.branching.is_none();
        let mut arms: Vec<Arm> = Vec::new();
        for arm in self.arms(entries, next)? {
            let form = |it: &Arm| receive.and(it.alternatives[0].first().copied());
            let is_same = |it: &&mut Arm| form(it) == form(&arm) && it.does_the_same_as(&arm);
            match arms.iter_mut().find(is_same) {
                Some(known) => known.alternatives.extend(arm.alternatives),
                None => arms.push(arm),
            }
        }
        match arms.len() {
            0 => Err(format!("in step {step}, it refuses whatever it is given")),
            2.. if has_one_script => Err(format!(
                "in step {step} two of its paths do different things, and the model has one script"
            )),
            _ => Ok(Turn {
                step,
                receive,
                arms,
            }),
        }
    }

    /// One for each path from here that does not refuse in this turn.
    fn arms(mut self, entries: &[Entry], next: &Next) -> Result<Vec<Arm>, Mismatch> {
        for (index, entry) in entries.iter().enumerate() {
            if let Some(receive) = self.entry(entry)? {
                let later = Self {
                    conditions: Vec::new(),
                    actions: Vec::new(),
                    ..self.clone()
                };
                let turn = later.turn(entry.step, Some(receive), &entries[index + 1..], next)?;
                return Ok(vec![self.arm(Some(turn))]);
            }
        }
        match next {
            Next::End(Ending::Complete) => Ok(vec![self.arm(None)]),
            Next::End(ending) => match self.first_act() {
                Some(step) => Err(format!(
                    "in step {step}, it acts and then stops with `{ending}`, unlike the model"
                )),
                None => Ok(Vec::new()),
            },
            Next::Branch(branch) => {
                let goes_on = |event: &Event| event.acts() || is_receive(event);
                let mut arms = Vec::new();
                for (outcome, tree) in &branch.arms {
                    if self.first_act().is_some() || tree.reaches(&goes_on) {
                        let mut reader = self.clone();
                        reader.entry(&branch.entry(*outcome))?;
                        arms.extend(reader.arms(&tree.entries, &tree.next)?);
                    }
                }
                Ok(arms)
            }
        }
    }

    /// The step in which it first acted in this turn, whether the model observes that or not.
    fn first_act(&self) -> Option<Step> {
        let turn = self.past.rsplit(|it| is_receive(&it.event)).next()?;
        turn.iter().find(|it| it.event.acts()).map(|it| it.step)
    }

    fn arm(self, next: Option<Turn>) -> Arm {
        let (names, course) = match &next {
            Some(Turn { arms, .. }) => {
                let course = arms[0].course.clone();
                let is_shared = arms.iter().all(|it| it.course == course);
                (arms[0].names.clone(), course.filter(|_| is_shared))
            }
            None => {
                let (entries, ending) = (self.past, Ending::Complete);
                let course = (self.model.branching.as_ref()).map(|it| it.course);
                let course = course.map(|name| name(&Path { entries, ending }));
                (self.abstraction.names, course)
            }
        };
        Arm {
            alternatives: vec![self.conditions],
            actions: self.actions,
            next,
            names,
            course,
        }
    }

    fn next_place(&mut self) -> usize {
        self.messages += 1;
        self.messages - 1
    }

    /// Notes the entry, and gives the message if it reads one.
    fn entry(&mut self, entry: &Entry) -> Result<Option<Receive>, Mismatch> {
        self.past.push(entry.clone());
        (self.note(entry)).map_err(|why| format!("in step {}, {why}", entry.step))
    }

    fn note(&mut self, &Entry { step, ref event }: &Entry) -> Result<Option<Receive>, Mismatch> {
        let (description, observation) = match *event {
            Event::Receive { message, under } => {
                let receive = Receive {
                    message,
                    under: self.abstraction.term(key_option(under))?,
                    place: self.next_place(),
                };
                self.abstraction.receive(message);
                return Ok(Some(receive));
            }
            Event::Check(check, outcome) => {
                if !self.actions.is_empty() {
                    return Err("it makes a check after it has acted on a message".to_owned());
                }
                let condition = self.abstraction.condition(check, outcome)?;
                self.conditions.extend(condition);
                return Ok(None);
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
                // A fallback takes an early certificate out of the log, and so frees its place.
                let log = stage.log.messages();
                self.messages = log.len();
                let sid = Term::declared(",", [word(stage.key.name), Function::List.of(log)]);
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
                    (_, None) => return Ok(None),
                }
            }
            Event::Load(_) | Event::Store(_) if self.model.attacker_keeps_state => return Ok(None),
            Event::Load(_) | Event::Store(_) => {
                return Err("the model keeps nothing between runs".to_owned());
            }
            // These show in the terms that use their values.
            Event::Draw(_)
            | Event::Generate(_)
            | Event::Encapsulate(_)
            | Event::Decapsulate(_)
            | Event::Let(_) => return Ok(None),
        };
        let observation = self.abstraction.term(observation)?;
        self.actions.push(Action {
            step,
            description,
            observation,
        });
        Ok(None)
    }
}

fn is_receive(event: &Event) -> bool {
    matches!(event, Event::Receive { .. })
}

fn word(text: impl ToString) -> Term {
    Term::declared(text.to_string(), [])
}

fn key_option(key: Option<Key>) -> Term {
    key.map_or(word("None"), |key| Term::declared("Some", [key.secret]))
}

fn all_of(conditions: &[Term]) -> Term {
    match *conditions {
        [] => word("true"),
        [only] => only,
        _ => Term::declared("/\\", conditions.to_vec()),
    }
}

//! A check dropped.

use message_fields::{Field, Kind as Form, Layout};

use super::walk::{Edit, Past, Place, Rewriter, visit};
use super::{Change, Found, Kind, Subject, cause};
use crate::core::{Branch, Check, Ending, Function, Next, Outcome, Step, Term, Tree, Variable};

/// A chain that nobody has certified, or a sealed field whose tag is wrong. Anyone can make one.
pub const FORGED: Layout = Layout {
    name: "Forged",
    fields: &[field("owner"), field("content")],
};

const fn field(name: &'static str) -> Field {
    Field {
        name,
        symbol: name,
        kind: Form::Value,
    }
}

#[derive(Clone, Debug)]
pub struct Dropped {
    step: Step,
    name: String,
    /// Whether a chain must still be valid, and only its owner is not compared.
    owner_alone: bool,
    /// Whether it compares two values, and wherever it stands a run goes on after one outcome only.
    pub only_refuses: bool,
}

/// What the check is about. To parse is no check that can be dropped: nothing could follow.
fn subject(check: Check, past: &Past<'_>) -> Option<String> {
    let word = |term| past.word(term).unwrap_or("value");
    Some(match check {
        Check::Parse(_) => return None,
        Check::Same(a, b) if !a.is_variable() => format!("{}-against-{}", word(a), word(b)),
        Check::Same(value, _) | Check::Later(value, _) | Check::Open { sealed: value, .. } => {
            word(value).to_owned()
        }
        Check::Chain { .. } => "chain".to_owned(),
    })
}

/// Its subject, with a number if the step has checked that before.
fn name(branch: &Branch, past: &Past<'_>) -> Option<String> {
    let own = subject(branch.check, past)?;
    let again = |(step, check): &&(Step, Check)| {
        *step == branch.step && subject(*check, past).as_ref() == Some(&own)
    };
    Some(match past.checks.iter().filter(again).count() {
        0 => own,
        earlier => format!("{own}-{}", earlier + 1),
    })
}

fn sentence(branch: &Branch, name: &str) -> String {
    let refusal = branch.arms.iter().rev().find_map(|(_, it)| match &it.next {
        Next::End(Ending::Abort(error)) if it.only_aborts() => Some(cause(error)),
        _ => None,
    });
    let (step, name) = (branch.step, name.replace("-against-", " against "));
    match refusal {
        Some(cause) => format!("{step} does not check {name}, and goes on even if {cause}."),
        None => format!("{step} does not check {name}, and goes on as if it were right."),
    }
}

pub fn find(roles: &[Subject<'_>], found: &mut Found) {
    for role in roles {
        visit(role.tree, &role.words, &mut |past, place| {
            let Place::Branch(branch) = place else { return };
            let Some(name) = name(branch, past) else {
                return;
            };
            let step = branch.step;
            let only_refuses =
                matches!(branch.check, Check::Same(..)) && branch.live().count() == 1;
            let mut add = |suffix, owner_alone, sentence: &dyn Fn() -> String| {
                let mutant = found.add(
                    (Kind::Check, &format!("{step}/{name}{suffix}")),
                    step,
                    || {
                        let name = name.clone();
                        let dropped = Dropped {
                            step,
                            name,
                            owner_alone,
                            only_refuses,
                        };
                        (sentence(), Change::Checks(vec![dropped]))
                    },
                );
                if let Change::Checks(own) = &mut mutant.change {
                    own[0].only_refuses &= only_refuses;
                }
            };
            add("", false, &|| sentence(branch, &name));
            if let Check::Chain { owner: Some(_), .. } = branch.check {
                add("-owner", true, &|| {
                    format!("{step} takes a valid {name} of any party, and not just of its peer.")
                });
            }
        });
    }
}

impl Edit for Vec<Dropped> {
    fn branch(&self, branch: &Branch, changed: Branch, rewriter: &mut Rewriter<'_>) -> Tree {
        let name = name(branch, rewriter.past);
        let meant = self
            .iter()
            .find(|it| it.step == branch.step && Some(&it.name) == name.as_ref());
        let Some((dropped, (outcome, rest))) =
            meant.and_then(|it| Some((it, changed.live().next()?.clone())))
        else {
            return changed.into();
        };
        match (changed.check, outcome) {
            (Check::Chain { chain, .. }, _) if dropped.owner_alone => {
                let check = Check::Chain { chain, owner: None };
                Branch { check, ..changed }.into()
            }
            (Check::Chain { chain: value, .. }, Outcome::Certified { key: content, .. })
            | (Check::Open { sealed: value, .. }, Outcome::Found(content)) => {
                also_forged(changed, value, content, rest)
            }
            _ => rest,
        }
    }
}

/// A check that gives a value cannot just go. Where it fails, the run takes a forgery instead.
fn also_forged(mut branch: Branch, value: Term, content: Term, rest: Tree) -> Tree {
    if let Some((Outcome::Failed, failure)) = branch.arms.last_mut() {
        let (stem, number) = ("forger", 1);
        let forged = Function::Record(&FORGED).of([Variable { stem, number }.into(), content]);
        let arms = vec![
            (Outcome::Found(forged), rest),
            (Outcome::Failed, failure.clone()),
        ];
        let (step, check) = (branch.step, Check::Parse(value));
        *failure = Branch { step, check, arms }.into();
    }
    branch.into()
}

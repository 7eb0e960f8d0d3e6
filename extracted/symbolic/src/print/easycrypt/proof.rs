//! The proof that the model does what a program does.

use super::program::Turn;
use super::{Configuration, Model, explained};
use crate::core::Step;

const OTHER_CHECKS: &str = "the specification does not make the same checks as the model";

pub fn text(model: &Model, configuration: &Configuration, start: &Turn) -> String {
    let mut proof = Proof {
        model,
        title: &configuration.title,
        lines: Vec::new(),
    };
    proof.turn(start, 0, None);
    proof.lines.join("\n")
}

struct Proof<'a> {
    model: &'a Model,
    title: &'a str,
    lines: Vec<String>,
}

impl Proof<'_> {
    /// `index` counts the turns before it, and `course` is that of the arm that it is in.
    fn turn(&mut self, turn: &Turn, index: usize, course: Option<&str>) {
        let (tactics, branching) = (&self.model.tactics, self.model.branching.as_ref());
        let message = turn.receive.map(|_| format!("m{index}"));
        let (message, here) = (message.as_deref(), (turn.step, course));
        if let Some(message) = message {
            let difference =
                "the model reads no message, or reads it under another key than the specification";
            self.line(here, difference, &(tactics.receive)(message));
        }
        for (number, arm) in (1..).zip(&turn.arms) {
            let fork = branching.filter(|_| number < turn.arms.len());
            let checks = fork.map_or(tactics.checks, |it| it.fork);
            self.line(here, OTHER_CHECKS, &checks(message));
            let course = arm.course.as_deref();
            if let Some(branching) = branching {
                let observations = Vec::from_iter(arm.actions.iter().map(|it| it.observation));
                let tactic = (branching.enter)(message.is_some(), &observations);
                let difference = "the specification and the model go different ways";
                self.line((turn.step, course), difference, &tactic);
            }
            for action in &arm.actions {
                let what = &action.description;
                let difference = format!("the specification {what}, and the model differs");
                self.line((action.step, course), &difference, "apply same_action.");
            }
            match &arm.next {
                Some(next) => self.turn(next, index + 1, course),
                None => {
                    let last = arm.actions.last().map_or(turn.step, |it| it.step);
                    let difference = "the specification completes, and the model goes on";
                    self.line((last, course), difference, tactics.stop);
                }
            }
        }
    }

    fn line(&mut self, (step, course): (Step, Option<&str>), difference: &str, tactic: &str) {
        let course = course.map_or(String::new(), |it| format!(" ({it})"));
        let failure = format!("in step {step} of {}{course}, {difference}", self.title);
        self.lines.push(explained(tactic, &failure));
    }
}

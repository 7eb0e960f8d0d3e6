//! Processes as text: names for variables, indentation, and a macro for each step that recurs.

use std::collections::HashMap;

use super::syntax::{Block, End, Expr, Guard, Process, Statement, Var};

const WIDTH: usize = 100;

/// The variable that holds a channel. All others hold bitstrings.
pub const CHANNEL: &str = "net";

/// A process or function that the hand-written files call.
pub struct Definition {
    pub(super) comment: String,
    pub(super) name: String,
    pub(super) parameters: Vec<Var>,
    pub(super) body: Process,
}

/// The definitions, each after the macros that it calls.
pub fn lay_out(definitions: &[Definition]) -> String {
    let mut file = File::default();
    for definition in definitions {
        file.count(&definition.body);
    }
    for definition in definitions {
        let parameters = Vec::from_iter(&definition.parameters);
        file.define(
            &definition.comment,
            &definition.name,
            &parameters,
            &definition.body,
        );
    }
    file.text
}

#[derive(Default)]
struct File {
    text: String,
    /// How often each block occurs, by its fingerprint.
    uses: HashMap<String, usize>,
    /// The name of each block that has been written as a macro, by its fingerprint.
    macros: HashMap<String, String>,
}

/// The block written out in full. Blocks with the same fingerprint differ only in their arguments.
fn fingerprint(block: &Block) -> String {
    let mut file = File::default();
    file.define(&block.title, "", &block.body.free(), &block.body);
    file.text
}

fn is_slight(block: &Block) -> bool {
    block.body.statements.len() <= 1 && matches!(block.body.end, End::Block(_))
}

impl File {
    /// Counts the blocks, and those within a block only the first time that it occurs.
    fn count(&mut self, process: &Process) {
        match &process.end {
            End::Stop(_) | End::Return(_) => {}
            End::Cases(cases, otherwise) => {
                for process in cases.iter().map(|case| &case.1).chain(otherwise.as_deref()) {
                    self.count(process);
                }
            }
            End::Block(block) => {
                let uses = self.uses.entry(fingerprint(block)).or_default();
                *uses += 1;
                if *uses == 1 || is_slight(block) {
                    self.count(&block.body);
                }
            }
        }
    }

    fn define(&mut self, comment: &str, name: &str, parameters: &[&Var], body: &Process) {
        let mut names = Names::default();
        names.bind(parameters, parameters);
        let keyword = match body.end {
            End::Return(_) => "letfun",
            _ => "let",
        };
        let mut lines = Lines::default();
        lines.comment(0, comment);
        lines.push(
            0,
            &format!("{keyword} {name}({}) =", names.typed(parameters)),
        );
        self.process(&mut lines, 1, names, body);
        self.text += &format!("\n{}.\n", lines.0.trim_end());
    }

    /// The name of the block's macro, unless it occurs only once or is hardly longer than a call.
    fn macro_for(&mut self, block: &Block) -> Option<String> {
        if self.uses.is_empty() || is_slight(block) {
            return None;
        }
        let fingerprint = fingerprint(block);
        if self.uses[&fingerprint] == 1 {
            return None;
        }
        if !self.macros.contains_key(&fingerprint) {
            let name = unused(&block.name, |name| self.macros.values().any(|n| n == name));
            self.macros.insert(fingerprint.clone(), name.clone());
            self.define(&block.title, &name, &block.body.free(), &block.body);
        }
        Some(self.macros[&fingerprint].clone())
    }

    fn process(&mut self, lines: &mut Lines, depth: usize, mut names: Names, process: &Process) {
        for (index, statement) in process.statements.iter().enumerate() {
            let before = names.clone();
            names.bind(
                &Vec::from_iter(statement.bound()),
                &process.free_from(index + 1),
            );
            lines.push(depth, &before.statement(statement, &names));
        }
        match &process.end {
            End::Stop(reason) => lines.push(depth, &format!("(* {reason} *) 0")),
            End::Return(value) => lines.push(depth, &names.expr(value)),
            End::Block(block) => match self.macro_for(block) {
                Some(name) => {
                    let arguments = list(channel_first(&block.body.free()).map(|v| names.of(v)));
                    lines.push(depth, &format!("{name}({arguments})"));
                }
                None => {
                    lines.comment(depth, &block.title);
                    self.process(lines, depth, names, &block.body);
                }
            },
            End::Cases(cases, otherwise) => {
                self.cases(lines, depth, &names, cases, otherwise.as_deref());
            }
        }
    }

    /// A single case goes on at the same depth, so that a run reads from top to bottom.
    fn cases(
        &mut self,
        lines: &mut Lines,
        depth: usize,
        names: &Names,
        cases: &[(Guard, Process)],
        otherwise: Option<&Process>,
    ) {
        if let ([(guard, process)], None) = (cases, otherwise) {
            let (condition, names) = names.guard(guard, process);
            lines.push(depth, &condition);
            return self.process(lines, depth, names, process);
        }
        let mut opening = "";
        for (guard, process) in cases {
            let (condition, names) = names.guard(guard, process);
            lines.push(depth, &format!("{opening}{condition} ("));
            self.process(lines, depth + 1, names, process);
            opening = ") else ";
        }
        if let Some(process) = otherwise {
            lines.push(depth, ") else (");
            self.process(lines, depth + 1, names.clone(), process);
        }
        lines.push(depth, ")");
    }
}

/// The name of each variable in scope.
#[derive(Clone, Default)]
struct Names(Vec<(Var, String)>);

impl Names {
    /// Names new variables. Each takes over its plain name, unless a live variable has that.
    fn bind(&mut self, vars: &[&Var], live: &[&Var]) {
        self.0.retain(|(var, _)| live.contains(&var));
        for &var in vars {
            let name = unused(&var.name, |name| self.0.iter().any(|(_, n)| n == name));
            self.0.push((var.clone(), name));
        }
    }

    fn of(&self, var: &Var) -> String {
        let (_, name) = (self.0.iter().find(|(known, _)| known == var))
            .expect("a process uses only its parameters and what it has bound");
        name.clone()
    }

    fn typed(&self, parameters: &[&Var]) -> String {
        let (channels, values): (Vec<&Var>, _) =
            parameters.iter().partition(|var| var.name == CHANNEL);
        let groups = [(channels, "channel"), (values, "bitstring")].into_iter();
        list(
            groups
                .filter(|(vars, _)| !vars.is_empty())
                .map(|(vars, sort)| format!("{}: {sort}", list(vars.iter().map(|v| self.of(v))))),
        )
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Use(var) | Expr::Bind(var) => self.of(var),
            Expr::Apply(constant, arguments) if arguments.is_empty() => constant.clone(),
            Expr::Apply(function, arguments) => {
                format!("{function}({})", self.exprs(arguments))
            }
        }
    }

    fn exprs(&self, exprs: &[Expr]) -> String {
        list(exprs.iter().map(|expr| self.expr(expr)))
    }

    /// A pattern that binds its variables to the names in `after`.
    fn pattern(&self, pattern: &Expr, after: &Self) -> String {
        match pattern {
            Expr::Bind(var) => after.of(var),
            Expr::Apply(function, parts) if !pattern.bound().is_empty() => {
                let parts = list(parts.iter().map(|part| self.pattern(part, after)));
                format!("{function}({parts})")
            }
            fixed => format!("={}", self.expr(fixed)),
        }
    }

    fn statement(&self, statement: &Statement, after: &Self) -> String {
        match statement {
            Statement::New(var, arguments) => {
                format!(
                    "new {}[{}]: bitstring;",
                    after.of(var),
                    self.exprs(arguments)
                )
            }
            Statement::Let(var, value) | Statement::Call(var, value) => {
                format!("let {} = {} in", after.of(var), self.expr(value))
            }
            Statement::In(channel, var) => {
                format!("in({}, {}: bitstring);", self.expr(channel), after.of(var))
            }
            Statement::Out(channel, message) => {
                format!("out({}, {});", self.expr(channel), self.expr(message))
            }
            Statement::Event(event) => format!("event {};", self.expr(event)),
            Statement::Insert(row) => format!("insert {};", self.expr(row)),
        }
    }

    /// The guard's text, and the names in the process behind it.
    fn guard(&self, guard: &Guard, process: &Process) -> (String, Self) {
        let mut after = self.clone();
        after.bind(&guard.bound(), &process.free());
        let text = match guard {
            Guard::Matches { pattern, value } if pattern.bound().is_empty() => {
                format!("if {} = {} then", self.expr(value), self.expr(pattern))
            }
            Guard::Matches { pattern, value } => {
                let pattern = self.pattern(pattern, &after);
                format!("let {pattern} = {} in", self.expr(value))
            }
            Guard::Equal(a, b) => format!("if {} = {} then", self.expr(a), self.expr(b)),
            Guard::Differ(a, b) => format!("if {} <> {} then", self.expr(a), self.expr(b)),
            Guard::Holds(condition) => format!("if {} then", self.expr(condition)),
        };
        (text, after)
    }
}

#[derive(Default)]
struct Lines(String);

impl Lines {
    /// Adds a line, broken after a comma where it would be too wide.
    fn push(&mut self, depth: usize, line: &str) {
        self.fill(2 * depth, 4, line.split_inclusive(", "));
    }

    fn comment(&mut self, depth: usize, text: &str) {
        let mut words =
            Vec::from_iter(format!("(* {text}").split_inclusive(' ').map(str::to_owned));
        words.last_mut().into_iter().for_each(|last| *last += " *)");
        self.fill(2 * depth, 3, words.iter().map(String::as_str));
    }

    fn fill<'a>(&mut self, indent: usize, hanging: usize, pieces: impl Iterator<Item = &'a str>) {
        let mut line = " ".repeat(indent);
        for piece in pieces {
            if line.len() + piece.trim_end().len() > WIDTH && !line.trim().is_empty() {
                self.0 += &format!("{}\n", line.trim_end());
                line = " ".repeat(indent + hanging);
            }
            line += piece;
        }
        self.0 += &format!("{line}\n");
    }
}

/// The variables in the order in which [`Names::typed`] declares them.
fn channel_first<'a>(vars: &[&'a Var]) -> impl Iterator<Item = &'a Var> + use<'a> {
    let mut vars = vars.to_vec();
    vars.sort_by_key(|var| var.name != CHANNEL);
    vars.into_iter()
}

/// The name, with a number if it is taken.
fn unused(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while taken(&candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

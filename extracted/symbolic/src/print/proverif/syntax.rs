//! The part of ProVerif's language that a role is written in.

/// A variable. Two with the same `name` are told apart when they are laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    pub name: String,
    pub serial: usize,
}

/// A term, or with [`Expr::Bind`] in it, a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Use(Var),
    Bind(Var),
    /// A function and its arguments. A constant has none.
    Apply(String, Vec<Expr>),
}

/// A line of a process that does not branch.
#[derive(Clone, Debug)]
pub enum Statement {
    /// A new name, which differs for each value of the expressions.
    New(Var, Vec<Expr>),
    /// A name for a term that cannot fail, and is dropped if nothing uses it.
    Let(Var, Expr),
    /// The result of a call that may fail or raise events.
    Call(Var, Expr),
    In(Expr, Var),
    Out(Expr, Expr),
    Event(Expr),
    Insert(Expr),
}

/// The condition of one case.
#[derive(Clone, Debug)]
pub enum Guard {
    Matches { pattern: Expr, value: Expr },
    Equal(Expr, Expr),
    Differ(Expr, Expr),
    Holds(Expr),
}

/// Some statements, and what follows them.
#[derive(Clone, Debug)]
pub struct Process {
    pub statements: Vec<Statement>,
    pub end: End,
}

/// What follows the statements of a [`Process`].
#[derive(Clone, Debug)]
pub enum End {
    /// Nothing, for this reason.
    Stop(String),
    /// The value of a function.
    Return(Expr),
    /// The first case whose guard holds, or else the last process, if there is one.
    Cases(Vec<(Guard, Process)>, Option<Box<Process>>),
    Block(Box<Block>),
}

/// The rest of a run, from the start of a step. One that occurs twice is written once.
#[derive(Clone, Debug)]
pub struct Block {
    /// The comment above it.
    pub title: String,
    /// Its name as a macro.
    pub name: String,
    pub body: Process,
}

impl Expr {
    pub fn apply(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Apply(function.to_owned(), arguments.into_iter().collect())
    }

    pub fn constant(name: impl ToString) -> Self {
        Self::Apply(name.to_string(), Vec::new())
    }

    /// The variables that this pattern binds.
    pub fn bound(&self) -> Vec<&Var> {
        match self {
            Self::Use(_) => Vec::new(),
            Self::Bind(var) => vec![var],
            Self::Apply(_, arguments) => arguments.iter().flat_map(Self::bound).collect(),
        }
    }

    fn used(&self) -> Vec<&Var> {
        match self {
            Self::Use(var) => vec![var],
            Self::Bind(_) => Vec::new(),
            Self::Apply(_, arguments) => arguments.iter().flat_map(Self::used).collect(),
        }
    }
}

impl Statement {
    pub fn bound(&self) -> Option<&Var> {
        match self {
            Self::New(var, _) | Self::Let(var, _) | Self::Call(var, _) | Self::In(_, var) => {
                Some(var)
            }
            Self::Out(..) | Self::Event(_) | Self::Insert(_) => None,
        }
    }

    fn used(&self) -> Vec<&Var> {
        match self {
            Self::New(_, arguments) => arguments.iter().flat_map(Expr::used).collect(),
            Self::Out(channel, message) => [channel.used(), message.used()].concat(),
            Self::Let(_, value)
            | Self::Call(_, value)
            | Self::In(value, _)
            | Self::Event(value)
            | Self::Insert(value) => value.used(),
        }
    }
}

impl Guard {
    pub fn bound(&self) -> Vec<&Var> {
        match self {
            Self::Matches { pattern, .. } => pattern.bound(),
            Self::Equal(..) | Self::Differ(..) | Self::Holds(_) => Vec::new(),
        }
    }

    fn used(&self) -> Vec<&Var> {
        match self {
            Self::Matches {
                pattern: a,
                value: b,
            }
            | Self::Equal(a, b)
            | Self::Differ(a, b) => [a.used(), b.used()].concat(),
            Self::Holds(condition) => condition.used(),
        }
    }
}

impl Process {
    /// The process without the names that nothing uses.
    pub fn new(statements: Vec<Statement>, end: End) -> Self {
        let mut live = Vec::from_iter(end.free().into_iter().cloned());
        let mut kept = Vec::new();
        for statement in statements.into_iter().rev() {
            if let Statement::New(var, _) | Statement::Let(var, _) = &statement
                && !live.contains(var)
            {
                continue;
            }
            live.extend(statement.used().into_iter().cloned());
            kept.push(statement);
        }
        kept.reverse();
        Self {
            statements: kept,
            end,
        }
    }

    /// The variables that it takes from outside, in the order of their first use.
    pub fn free(&self) -> Vec<&Var> {
        self.free_from(0)
    }

    /// The same, for what is left once this many statements have run.
    pub fn free_from(&self, done: usize) -> Vec<&Var> {
        let rest = &self.statements[done..];
        let used = rest.iter().flat_map(Statement::used).chain(self.end.free());
        without(
            used,
            &Vec::from_iter(rest.iter().filter_map(Statement::bound)),
        )
    }
}

impl End {
    fn free(&self) -> Vec<&Var> {
        match self {
            Self::Stop(_) => Vec::new(),
            Self::Return(value) => value.used(),
            Self::Block(block) => block.body.free(),
            Self::Cases(cases, otherwise) => cases
                .iter()
                .flat_map(|(guard, process)| {
                    let used = guard.used().into_iter().chain(process.free());
                    without(used, &guard.bound())
                })
                .chain(otherwise.iter().flat_map(|process| process.free()))
                .collect(),
        }
    }
}

/// Each variable that is not bound, once.
fn without<'a>(used: impl Iterator<Item = &'a Var>, bound: &[&Var]) -> Vec<&'a Var> {
    let mut free = Vec::new();
    for var in used {
        if !bound.contains(&var) && !free.contains(&var) {
            free.push(var);
        }
    }
    free
}

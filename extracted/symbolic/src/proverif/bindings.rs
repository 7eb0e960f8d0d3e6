//! The variables of a process that is being written, and the terms that they stand for.

use std::mem;

use super::syntax::{Expr, Statement, Var};

/// What has a name at one point of a run. Each protocol adds how its own terms are spelt.
#[derive(Clone)]
pub struct Bindings<Term, Context> {
    /// What else the protocol needs to spell a term.
    pub context: Context,
    terms: Vec<(Term, Var)>,
    variables: usize,
    /// The statements since the last [`Bindings::take`].
    statements: Vec<Statement>,
}

impl<Term: Clone + Eq, Context> Bindings<Term, Context> {
    pub fn within(context: Context) -> Self {
        Self {
            context,
            terms: Vec::new(),
            variables: 0,
            statements: Vec::new(),
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    pub fn take(&mut self) -> Vec<Statement> {
        mem::take(&mut self.statements)
    }

    /// A variable that the run has not used.
    pub fn variable(&mut self, name: &str) -> Var {
        self.variables += 1;
        Var {
            name: name.to_owned(),
            serial: self.variables,
        }
    }

    /// A new variable that stands for the term from now on. The caller binds it.
    pub fn introduce(&mut self, name: &str, term: &Term) -> Var {
        let var = self.variable(name);
        self.terms.push((term.clone(), var.clone()));
        var
    }

    pub fn bind(&mut self, name: &str, term: &Term, value: Expr) -> Expr {
        let var = self.introduce(name, term);
        self.push(Statement::Let(var.clone(), value));
        Expr::Use(var)
    }

    pub fn fresh(&mut self, name: &str, term: &Term, depends_on: Vec<Expr>) -> Expr {
        let var = self.introduce(name, term);
        self.push(Statement::New(var.clone(), depends_on));
        Expr::Use(var)
    }

    pub fn lookup(&self, term: &Term) -> Option<&Var> {
        let found = self.terms.iter().rfind(|(known, _)| known == term);
        found.map(|(_, var)| var)
    }
}

//! The forger of offline deniability: one party that plays both roles of an honest run.
//!
//! It makes each ciphertext itself, and so knows each shared secret without decapsulating.

use kemtls_spec::handshake::{Role, client, server};

use super::layout::Definition;
use super::scope::Scope;
use super::syntax::{End, Expr, Process, Statement};
use crate::{Event, Path, Terms, Variant};

/// A function from the server's name and the parties' chains and public keys to the stages that
/// the client of this honest run accepted.
pub fn forger(
    mut scope: Scope,
    variant: Variant,
    client: &client::Config<Terms>,
    server: &server::Config<Terms>,
    path: &Path,
) -> Definition {
    let server_name = client.server_name.iter();
    let mut parameters =
        Vec::from_iter(server_name.map(|name| scope.introduce("server_name", name)));
    let client = client.identity.iter().map(|own| ("chain_C", "pk_C", own));
    for (chain, key, identity) in [("chain_S", "pk_S", &server.identity)]
        .into_iter()
        .chain(client)
    {
        parameters.push(scope.introduce(chain, &identity.chain));
        parameters.extend((identity.chain.arguments().last()).map(|pk| scope.introduce(key, pk)));
    }
    let mut stages = Expr::constant("no_stages");
    for event in path.events() {
        match event {
            Event::Send { message, .. } => {
                scope.message(message, Role::Client);
            }
            Event::Receive { message, .. } => {
                scope.message(message, Role::Server);
            }
            Event::Accept(stage) => {
                let longer = Expr::apply("Stages", scope.stage(stage).into_iter().chain([stages]));
                let var = scope.variable("stages");
                scope.push(Statement::Let(var.clone(), longer));
                stages = Expr::Use(var);
            }
            _ => {}
        }
    }
    Definition {
        comment: format!("Every message and stage key of a {variant} handshake."),
        name: format!("forge_{}", variant.identifier()),
        parameters,
        body: Process::new(scope.take(), End::Return(stages)),
    }
}

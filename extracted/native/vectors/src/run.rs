//! Runs a vector from its inputs alone. Making and checking vectors both come here.

use kemtls::{Connection, Role, Suite};

use crate::format::{
    Action, HandshakeInputs, Hex, Name, Named, Outcome, Party, Refusal, RejectionInputs, Write,
};
use crate::party::Context;
use crate::{Error, report};

fn attempt<T>(
    side: &mut Connection,
    context: Context,
    field: &str,
    work: impl FnOnce(&mut Connection) -> Result<T, kemtls::Error>,
) -> Result<T, Error> {
    let role = side.role().name();
    work(side).map_err(|error| context.failed(field, format!("the {role} stops: {error}")))
}

/// Hands all that a side has written to its peer.
fn deliver(
    side: &mut Connection,
    peer: &mut Connection,
    context: Context,
    field: &str,
) -> Result<Write, Error> {
    let bytes = side.take_output();
    attempt(peer, context, field, |peer| peer.receive(&bytes))?;
    Ok(Write {
        sender: Named(side.role()),
        bytes: Hex(bytes),
    })
}

/// What the two applications see of a connection.
pub struct Conversation {
    pub suite: Suite,
    pub flights: Vec<Write>,
    pub exported: Hex,
    pub afterwards: Vec<Write>,
}

/// Runs the library's connections, and then lists what the handshake computes in them.
pub fn handshake(context: Context, inputs: &HandshakeInputs) -> Result<Outcome, Error> {
    let mut client = context.client(&inputs.client)?;
    let mut server = context.server(&inputs.server)?;
    let conversation = converse(context, inputs, &mut client, &mut server)?;
    report::outcome(context, inputs, conversation, client, server)
}

fn converse(
    context: Context,
    inputs: &HandshakeInputs,
    client: &mut Connection,
    server: &mut Connection,
) -> Result<Conversation, Error> {
    let mut flights = Vec::new();
    let (mut sender, mut receiver) = (&mut *client, &mut *server);
    loop {
        let flight = deliver(
            sender,
            receiver,
            context,
            &format!("expected.flights[{}]", flights.len()),
        )?;
        if flight.bytes.0.is_empty() {
            break;
        }
        flights.push(flight);
        (sender, receiver) = (receiver, sender);
    }
    let suite = client
        .suite()
        .ok_or_else(|| context.failed("expected.suite", "no suite was agreed"))?;

    let request = &inputs.exporter;
    let export = |side: &mut Connection| {
        attempt(side, context, "inputs.exporter", |connection| {
            let secret =
                connection.export(request.label.as_bytes(), &request.context.0, request.length)?;
            Ok(Hex::from(secret.expose()))
        })
    };
    let exported = export(client)?;
    if exported != export(server)? {
        return Err(context.failed("expected.exported", "the two sides export different values"));
    }

    let mut afterwards = Vec::new();
    for (index, act) in inputs.afterwards.iter().enumerate() {
        let field = format!("inputs.afterwards[{index}]");
        let (sender, receiver) = match act.sender.0 {
            Role::Client => (&mut *client, &mut *server),
            Role::Server => (&mut *server, &mut *client),
        };
        attempt(sender, context, &field, |connection| match &act.action {
            Action::Data(data) => connection.send(&data.0).map(drop),
            Action::KeyUpdate { update_requested } => connection.update_keys(*update_requested),
            Action::CloseNotify => connection.close(),
        })?;
        afterwards.push(deliver(sender, receiver, context, &field)?);
        let arrived = match &act.action {
            Action::Data(data) => receiver.take_data() == data.0,
            Action::KeyUpdate { .. } => true,
            Action::CloseNotify => receiver.peer_closed(),
        };
        if !arrived {
            return Err(context.failed(&field, "the peer does not read what was sent"));
        }
    }
    Ok(Conversation {
        suite,
        flights,
        exported,
        afterwards,
    })
}

/// Feeds the party, which must take every flight but the last, and refuse that with an alert.
pub fn rejection(context: Context, inputs: &RejectionInputs) -> Result<Refusal, Error> {
    let Some((last, earlier)) = inputs.feed.split_last() else {
        return Err(Error::BadInput(format!(
            "vector {}: there is nothing to feed",
            context.vector
        )));
    };
    let mut connection = match &inputs.under_test {
        Party::Client(client) => context.client(client)?,
        Party::Server(server) => context.server(server)?,
    };
    let failed =
        |index: usize, cause: String| context.failed(&format!("inputs.feed[{index}]"), cause);
    for (index, flight) in earlier.iter().enumerate() {
        connection
            .receive(&flight.0)
            .map_err(|error| failed(index, format!("it must be taken, but is refused: {error}")))?;
    }
    match connection.receive(&last.0) {
        Err(kemtls::Error::Refused { alert, .. }) => Ok(Refusal {
            alert: alert.to_string(),
            alert_code: alert.0,
            written: Hex(connection.take_output()),
        }),
        Err(error) => Err(failed(
            earlier.len(),
            format!("it must be answered with an alert, but {error}"),
        )),
        Ok(()) => Err(failed(
            earlier.len(),
            "it must be refused, but is taken".to_owned(),
        )),
    }
}

//! Runs a vector from its inputs alone. Making and checking vectors both come here.

use kemtls::spec::bytes::{Connection, Crypto};
use kemtls::{Role, Suite};

use crate::format::{
    Action, HandshakeInputs, Hex, Name, Named, Outcome, Party, Refusal, RejectionInputs, Write,
};
use crate::party::Context;
use crate::watch::Calls;
use crate::{Error, report};

/// A connection, and what it has asked of its algorithms.
pub struct Side<C: Crypto> {
    pub connection: Connection<C>,
    pub calls: Calls,
}

impl<C: Crypto> Side<C> {
    fn start(connect: impl FnOnce() -> Result<Connection<C>, Error>) -> Result<Self, Error> {
        let mut calls = Calls::default();
        Ok(Self {
            connection: calls.watch(connect)?,
            calls,
        })
    }

    fn act<T>(
        &mut self,
        context: Context,
        field: &str,
        work: impl FnOnce(&mut Connection<C>) -> Result<T, kemtls::Error>,
    ) -> Result<T, Error> {
        let role = self.connection.role().name();
        let result = self.calls.watch(|| work(&mut self.connection));
        result.map_err(|error| context.failed(field, format!("the {role} stops: {error}")))
    }

    /// Hands all that this side has written to its peer.
    fn deliver(&mut self, peer: &mut Self, context: Context, field: &str) -> Result<Write, Error> {
        let bytes = self.connection.take_output();
        peer.act(context, field, |peer| peer.receive(&bytes))?;
        Ok(Write {
            sender: Named(self.connection.role()),
            bytes: Hex(bytes),
        })
    }
}

/// What the two applications see of a connection.
pub struct Conversation {
    pub suite: Suite,
    pub flights: Vec<Write>,
    pub exported: Hex,
    pub afterwards: Vec<Write>,
}

impl Conversation {
    fn bytes(&self) -> impl Iterator<Item = &Hex> {
        let writes = self.flights.iter().chain(&self.afterwards);
        writes.map(|write| &write.bytes).chain([&self.exported])
    }
}

/// Runs the handshake under watch, and again on ordinary connections, which must write the same.
pub fn handshake(context: Context, inputs: &HandshakeInputs) -> Result<Outcome, Error> {
    let mut client = Side::start(|| context.watched_client(&inputs.client))?;
    let mut server = Side::start(|| context.watched_server(&inputs.server))?;
    let watched = converse(context, inputs, &mut client, &mut server)?;
    let ordinary = converse(
        context,
        inputs,
        &mut Side::start(|| context.client(&inputs.client))?,
        &mut Side::start(|| context.server(&inputs.server))?,
    )?;
    if !watched.bytes().eq(ordinary.bytes()) {
        return Err(context.failed(
            "expected",
            "the library and the specification write different bytes",
        ));
    }
    Ok(report::outcome(watched, client, server))
}

fn converse<C: Crypto>(
    context: Context,
    inputs: &HandshakeInputs,
    client: &mut Side<C>,
    server: &mut Side<C>,
) -> Result<Conversation, Error> {
    let mut flights = Vec::new();
    let (mut sender, mut receiver) = (&mut *client, &mut *server);
    loop {
        let flight = sender.deliver(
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
        .connection
        .suite()
        .ok_or_else(|| context.failed("expected.suite", "no suite was agreed"))?;

    let request = &inputs.exporter;
    let export = |side: &mut Side<C>| {
        side.act(context, "inputs.exporter", |connection| {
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
        sender.act(context, &field, |connection| match &act.action {
            Action::Data(data) => connection.send(&data.0).map(drop),
            Action::KeyUpdate { update_requested } => connection.update_keys(*update_requested),
            Action::CloseNotify => connection.close(),
        })?;
        afterwards.push(sender.deliver(receiver, context, &field)?);
        let arrived = match &act.action {
            Action::Data(data) => receiver.connection.take_data() == data.0,
            Action::KeyUpdate { .. } => true,
            Action::CloseNotify => receiver.connection.peer_closed(),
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

//! Merges what the two sides did into the expected values of a vector.
//!
//! The client sees everything that the server does, and after a fallback also what it abandoned.
//! So each list follows the client, and looks up the server's part.

use kemtls::{Connection, Event, KeyName, MessageKind, Role, Step};

use crate::format::{HandshakeInputs, Hex, Message, Named, Outcome, Stage};
use crate::party::Context;
use crate::recorder::Recorder;
use crate::run::Conversation;
use crate::{Error, replay};

/// Each event of one side, with the step that it belongs to.
pub type History = Vec<(Option<Step>, Event)>;

pub fn outcome(
    context: Context,
    inputs: &HandshakeInputs,
    conversation: Conversation,
    mut client: Connection,
    mut server: Connection,
) -> Result<Outcome, Error> {
    let client_history = history(client.take_events());
    let server_history = history(server.take_events());
    let of_server = Recorder::new(server.primitives(), None);
    replay::server(context, &inputs.server, &of_server, &server_history)?;
    let of_client = Recorder::new(client.primitives(), Some(&of_server));
    replay::client(context, &inputs.client, &of_client, &client_history)?;
    for recorder in [&of_server, &of_client] {
        replay::afterwards(recorder, &inputs.exporter, &conversation, &client_history);
    }

    let stages = stages(&client_history, &server_history);
    let pdk = stages
        .iter()
        .any(|stage| stage.name.0 == KeyName::Ets && stage.server_step.is_some());
    let variant = match (pdk, server.peer_chain().is_some()) {
        (false, false) => "sauth",
        (false, true) => "mutual",
        (true, false) => "pdk-sauth",
        (true, true) => "pdk-mutual",
    };
    Ok(Outcome {
        variant: variant.to_owned(),
        fell_back: client_history
            .iter()
            .any(|(_, event)| matches!(event, Event::FallBack)),
        suite: Named(conversation.suite),
        encapsulations: [&of_server, &of_client]
            .map(|side| side.encapsulations.take_entries())
            .concat(),
        messages: messages(&client_history, &server_history, &of_server.hashes.borrow()),
        key_schedule: of_client.schedule.take_entries(),
        stages,
        flights: conversation.flights,
        exported: conversation.exported,
        afterwards: conversation.afterwards,
    })
}

fn history(events: Vec<Event>) -> History {
    let mut current = None;
    let with_step = |event| {
        if let Event::Step(step) = event {
            current = Some(step);
        }
        (current, event)
    };
    events.into_iter().map(with_step).collect()
}

fn label(step: Option<Step>) -> Option<String> {
    step.map(|step| format!("{step:?}"))
}

fn step_of(history: &History, wanted: impl Fn(&Event) -> bool) -> Option<Step> {
    history.iter().find(|(_, event)| wanted(event))?.0
}

fn stages(client: &History, server: &History) -> Vec<Stage> {
    let stage = |(step, event): &(_, Event)| {
        let Event::Key(key) = event else { return None };
        let same = |event: &Event| matches!(event, Event::Key(other) if other.secret.expose() == key.secret.expose());
        Some(Stage {
            name: Named(key.name),
            stage: key.stage,
            client_step: label(*step),
            server_step: label(step_of(server, same)),
            secret: key.secret.expose().into(),
        })
    };
    client.iter().filter_map(stage).collect()
}

fn messages(client: &History, server: &History, hashes: &[(Vec<u8>, Hex)]) -> Vec<Message> {
    let message = |(client_step, event): &(Option<Step>, Event)| {
        let Event::Message {
            sender,
            kind,
            encoded,
            under,
        } = event
        else {
            return None;
        };
        let same = |event: &Event| matches!(event, Event::Message { encoded: bytes, under: key, .. } if bytes == encoded && key == under);
        let server_step = step_of(server, same);
        let (sent_in, read_in) = match sender {
            Role::Client => (*client_step, server_step),
            Role::Server => (server_step, *client_step),
        };
        let hashed = hashes.iter().find(|(input, _)| input == encoded);
        Some(Message {
            name: message_name(*kind),
            sender: Named(*sender),
            sent_in: label(sent_in),
            read_in: label(read_in),
            under: under.map(Named),
            bytes: Hex(encoded.clone()),
            transcript_hash: server_step.and(hashed).map(|(_, hash)| hash.clone()),
        })
    };
    client.iter().filter_map(message).collect()
}

pub fn message_name(kind: MessageKind) -> String {
    format!("{kind:?}")
}

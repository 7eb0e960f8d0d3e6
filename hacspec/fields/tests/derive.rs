//! Messages of each form, taken apart and put together.

use message_fields::{Fields, Kind, Part};

#[derive(Clone, Copy, Debug, PartialEq, Fields)]
enum Cipher {
    Weak,
    Strong,
}

#[derive(Debug, PartialEq, Fields)]
struct Hello {
    ciphers: Vec<Cipher>,
    #[symbol = "n"]
    nonce: Option<Vec<u8>>,
}

#[derive(Debug, PartialEq, Fields)]
enum Message {
    Hello(Hello),
    Done,
    Reply { cipher: Cipher, last: bool },
}

#[test]
fn every_form_of_message_survives_being_taken_apart() {
    let hello = |ciphers, nonce| Message::Hello(Hello { ciphers, nonce });
    let reply = |cipher, last| Message::Reply { cipher, last };
    for message in [
        hello(vec![], None),
        hello(vec![Cipher::Strong, Cipher::Weak], Some(vec![])),
        hello(vec![Cipher::Weak], Some(vec![1, 2])),
        Message::Done,
        reply(Cipher::Strong, false),
        reply(Cipher::Weak, true),
    ] {
        assert_eq!(Message::from_part(message.to_part()), Some(message));
    }
}

#[test]
fn the_kind_lists_each_message_with_its_fields_in_order() {
    let Kind::OneOf([Kind::Record(hello), Kind::Record(done), Kind::Record(reply)]) = Message::KIND
    else {
        panic!("there are three messages");
    };
    let names = Vec::from_iter(hello.fields.iter().map(|field| (field.name, field.symbol)));
    assert_eq!(names, [("ciphers", "ciphers"), ("nonce", "n")]);
    assert_eq!((done.name, done.fields.len()), ("Done", 0));
    assert_eq!(reply.fields[0].kind, Kind::Choice(&["Weak", "Strong"]));
}

#[test]
fn a_part_of_another_kind_is_no_message() {
    let Kind::OneOf([.., Kind::Record(reply)]) = Message::KIND else {
        panic!("the last message is a record");
    };
    for part in [
        Part::Value(0),
        Part::Choice("Done"),
        Part::record(reply, [Part::Choice("Weak")]),
        Part::record(reply, [Part::Choice("yes"), Part::Choice("Weak")]),
    ] {
        assert_eq!(Message::from_part(part), None);
    }
}

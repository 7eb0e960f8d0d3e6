//! Enrolment through the library: honest parties, cheats, damaged input and the vectors.

mod cheats;
mod damage;
mod harness;
mod issuing;
mod vectors;

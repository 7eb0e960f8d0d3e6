//! The list of a protocol's mutants, which its claims must each account for.

use serde_json::json;

use super::GeneratedFile;
use crate::core::mutation::Mutant;

/// Why no prover need look at a mutant that [keeps two labels apart](Mutant::keeps_apart), and
/// whose honest runs complete.
const APART: &str = "Nothing that a role derives with one label can equal anything that a role \
    derives with the other, and the honest runs on terms complete.";

/// The list, with a line for each mutant. `completes` says whether its honest runs do.
pub fn file<E>(
    protocol: &str,
    mutants: &[Mutant],
    completes: impl Fn(&Mutant) -> Result<bool, E>,
) -> Result<GeneratedFile, E> {
    let mut lines = Vec::new();
    for mutant in mutants {
        let mut fields = vec![
            ("id", json!(mutant.id)),
            ("kind", json!(mutant.kind.name())),
            ("steps", json!(mutant.steps)),
            ("sentence", json!(mutant.sentence)),
        ];
        if mutant.keeps_apart && completes(mutant)? {
            fields.push(("argument", json!(APART)));
        }
        let fields = fields.iter().map(|(key, it)| format!("\"{key}\":{it}"));
        lines.push(format!("{{{}}}", Vec::from_iter(fields).join(",")));
    }
    Ok(GeneratedFile {
        path: format!("claims/generated/{protocol}.mutants.json"),
        text: format!(
            "{{\"version\":1,\"mutants\":[\n{}\n]}}\n",
            lines.join(",\n")
        ),
    })
}

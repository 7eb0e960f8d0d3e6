//! Which paths of a role the model covers.
//!
//! A path is excluded if it is of a kind that its configuration lists. Any other must complete one
//! of the configuration's variants, or else be a refusal: it follows a covered or an excluded path
//! up to a message, and then aborts without an action.

use super::{Configuration, Mismatch, Model};
use crate::core::{Entry, Event, Path};

/// The paths of one configuration, by kind.
pub struct Paths<'a> {
    pub configuration: &'a Configuration,
    /// For each of the configuration's exclusions, the number of its paths that complete.
    pub excluded: Vec<(&'static str, usize)>,
    covered: Vec<(String, Path)>,
    /// What is wrong with the first path that is of no kind.
    stray: Option<Mismatch>,
}

pub fn sort<'a>(model: &Model, configuration: &'a Configuration) -> Paths<'a> {
    let (mut covered, mut excluded, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for path in configuration.role.tree.paths() {
        let exclusion = (configuration.exclusions.iter()).find(|it| (it.applies)(&path));
        let variant = (model.variant_of)(configuration, &path)
            .filter(|it| configuration.variants.contains(it));
        match (exclusion, variant) {
            (Some(exclusion), _) => excluded.push((exclusion.description, path)),
            (None, Some(variant)) => covered.push((variant, path)),
            (None, None) => others.push(path),
        }
    }
    let known = (covered.iter().map(|(_, path)| path)).chain(excluded.iter().map(|(_, path)| path));
    let known = Vec::from_iter(known);
    let stray = others.iter().find_map(|path| why_stray(path, &known));
    let count = |description| {
        let completes = |(own, path): &&(&str, Path)| *own == description && path.is_complete();
        (description, excluded.iter().filter(completes).count())
    };
    Paths {
        configuration,
        excluded: Vec::from_iter((configuration.exclusions.iter()).map(|it| count(it.description))),
        covered,
        stray,
    }
}

fn why_stray(path: &Path, known: &[&Path]) -> Option<Mismatch> {
    let goes_on =
        |entry: &Entry| entry.event.acts() || matches!(entry.event, Event::Receive { .. });
    let length = path
        .entries
        .iter()
        .rposition(goes_on)
        .map_or(0, |at| at + 1);
    let shared = |other: &&Path| {
        let pairs = path.entries.iter().zip(&other.entries);
        pairs.take_while(|(own, other)| own == other).count()
    };
    let shared = known.iter().map(shared).max().unwrap_or(0);
    (path.is_complete() || shared < length).then(|| {
        let step = (path.entries.get(shared).or(path.entries.last())).map_or("", |it| it.step);
        format!(
            "from step {step} on, it has a path that the model does not cover, and that is of no \
             listed kind (it ends with `{}`)",
            path.ending
        )
    })
}

impl Paths<'_> {
    /// Those that complete this variant.
    pub fn of(&self, variant: &str) -> Result<Vec<&Path>, Mismatch> {
        let own = self.covered.iter().filter(|(own, _)| own == variant);
        let paths = Vec::from_iter(own.map(|(_, path)| path));
        match &self.stray {
            Some(why) => Err(why.clone()),
            None if paths.is_empty() => Err("none of its paths completes the variant".to_owned()),
            None => Ok(paths),
        }
    }
}

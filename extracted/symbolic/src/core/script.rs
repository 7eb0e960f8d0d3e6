//! Goes through all sequences of decisions, depth first, by running again from the start.

/// The decisions of one run. Past those that are fixed, each takes its first outcome.
#[derive(Debug, Default)]
pub(super) struct Script {
    decisions: Vec<Decision>,
    position: usize,
}

#[derive(Debug)]
struct Decision {
    taken: usize,
    outcomes: usize,
}

impl Script {
    /// The index of the outcome that this run takes at its next decision.
    pub fn choose(&mut self, outcomes: usize) -> usize {
        if self.position == self.decisions.len() {
            self.decisions.push(Decision { taken: 0, outcomes });
        }
        let taken = self.decisions[self.position].taken;
        self.position += 1;
        taken
    }

    /// The script of the next run, or none if this run was the last.
    pub fn advance(mut self) -> Option<Self> {
        self.position = 0;
        while let Some(Decision { taken, outcomes }) = self.decisions.pop() {
            if taken + 1 < outcomes {
                self.decisions.push(Decision {
                    taken: taken + 1,
                    outcomes,
                });
                return Some(self);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Script;

    #[test]
    fn each_sequence_comes_once_when_later_decisions_depend_on_earlier_ones() {
        let mut seen = Vec::new();
        let mut next = Some(Script::default());
        while let Some(mut script) = next {
            let first = script.choose(3);
            let second = (first > 0).then(|| script.choose(first));
            seen.push((first, second));
            next = script.advance();
        }
        assert_eq!(seen, [(0, None), (1, Some(0)), (2, Some(0)), (2, Some(1))]);
    }
}

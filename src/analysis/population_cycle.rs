//! The populations of a pattern that has settled.

/// The population of every generation from some present on, as a sum of cycles. Their common period may be far too
/// long to write out.
#[derive(Default)]
pub struct PopulationCycle {
    /// The cycles. Each begins with the present, and no two are of one length.
    terms: Vec<Vec<u64>>,
}

impl PopulationCycle {
    /// Adds cells that go through these populations again and again.
    pub fn add(&mut self, populations: &[u64]) {
        let Some(term) = self.terms.iter_mut().find(|term| term.len() == populations.len()) else {
            self.terms.push(populations.to_vec());
            return;
        };
        for (sum, population) in term.iter_mut().zip(populations) {
            *sum += population;
        }
    }

    /// The index of the last of some populations that is not the cycle's. They end so many generations before the present.
    pub fn last_mismatch(&self, populations: &[u64], generations_ago: usize) -> Option<usize> {
        let is_mismatch = |&index: &usize| {
            populations[index] != self.before(generations_ago + populations.len() - 1 - index)
        };
        (0..populations.len()).rfind(is_mismatch)
    }

    /// What the population was so many generations before the present, if it had settled by then.
    pub fn before(&self, generations: usize) -> u64 {
        let population_then = |term: &Vec<u64>| {
            let steps_back = generations % term.len();
            term[(term.len() - steps_back) % term.len()]
        };
        self.terms.iter().map(population_then).sum()
    }
}

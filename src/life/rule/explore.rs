//! Rules drawn at random, and small changes to a rule.

use fastrand::Rng;

use super::table::{CENTRE, TruthTable};
use super::{Near, Neighbourhood, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    LifeLike,
    Isotropic,
    Generations,
    Hexagonal,
    LargerThanLife,
}

impl Family {
    pub const NAMED: [(&str, Self); 5] = [
        ("Life-like", Self::LifeLike),
        ("Isotropic", Self::Isotropic),
        ("Generations", Self::Generations),
        ("Hexagonal", Self::Hexagonal),
        ("Larger than Life", Self::LargerThanLife),
    ];

    pub fn random(self, random: &mut Rng) -> Option<Transition> {
        let model = match self {
            Self::LifeLike | Self::Isotropic => "B3/S23".to_owned(),
            Self::Generations => format!("/2/{}", random.u8(3..9)),
            Self::Hexagonal => "B2/S34H".to_owned(),
            Self::LargerThanLife => format!("R{},C0,M1,S1..2,B1..2,NM", random.u8(2..8)),
        };
        let rule = model.parse::<Transition>().ok()?.reshuffled(random)?;
        if self != Self::Isotropic {
            return Some(rule);
        }
        (0..12).try_fold(*rule.near()?, |near, _| with_letter_flipped(&near, random)).map(Transition::Near)
    }
}

/// Birth on fewer than two neighbours is left alone, as it only explodes or flashes.
fn random_case(near: &Near, random: &mut Rng) -> (bool, u32) {
    let live = random.bool();
    (live, random.u32(if live { 0 } else { 2 }..=near.neighbourhood().size()))
}

fn with_letter_flipped(near: &Near, random: &mut Rng) -> Option<Near> {
    let live = random.bool();
    let count = random.u32(2..=7);
    let (_, class) = random.choice(super::arrangements(count))?;
    let cases = *class & TruthTable::from_fn(|cells| (cells & CENTRE != 0) == live);
    Near::new(near.table() ^ cases, near.neighbourhood(), near.states()).ok()
}

/// One count or, in an isotropic rule, one arrangement is changed. A table has no such neighbour.
pub fn mutated(rule: &Transition, random: &mut Rng) -> Option<Transition> {
    if let Transition::Larger(larger) = rule {
        return Some(Transition::Larger(larger.nudged(random).into()));
    }
    let near = *rule.with_marks(None).ok()?.near().filter(|near| near.halves().is_none())?;
    let is_totalistic =
        (0..=8).all(|count| near.outcome(true, count).and(near.outcome(false, count)).is_some());
    let near = if is_totalistic || near.neighbourhood() != Neighbourhood::Moore {
        let (live, count) = random_case(&near, random);
        near.with_outcome(live, count, near.outcome(live, count) != Some(true)).ok()?
    } else {
        with_letter_flipped(&near, random)?
    };
    Transition::Near(near).with_marks(rule.marks()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_and_mutated_rules_differ_keep_their_family_and_can_be_typed() {
        let mut random = Rng::with_seed(1);
        for (_, family) in Family::NAMED.repeat(20) {
            let rule = family.random(&mut random).unwrap();
            let next = mutated(&rule, &mut random).unwrap();
            assert!(next != rule && (next.states(), next.range()) == (rule.states(), rule.range()), "{rule}");
            assert_eq!(next.life_like().is_some(), family == Family::LifeLike, "{next}");
            assert_eq!(next.to_string().parse(), Ok(next));
        }
    }
}

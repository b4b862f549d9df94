//! What a built-in pattern is said to do. `proofs.rs` runs each one to see that it does.

use std::fmt;

use crate::life::{Motion, grouped};

/// What a pattern does. Periods are the least ones, and lifespans the first generation at which they hold.
///
/// An eater, a reflector or a conduit comes with its glider or Herschel, and is whole again once that has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    StillLife,
    /// An oscillator of this period.
    Period(u64),
    Spaceship(Motion),
    /// A gun of this period.
    Gun(u64),
    Puffer(Motion),
    /// After so many generations, only still lifes, oscillators and escaping gliders remain.
    Settles(u64),
    /// After so many generations, nothing remains.
    Vanishes(u64),
    /// A still life that is a part of circuits.
    Catalyst,
    /// It destroys a glider.
    Eats,
    /// It turns a glider by so many degrees.
    Reflects(u32),
    /// It moves a Herschel in so many generations.
    Conduit(u64),
    /// A circuit under a rule table, which has this period once its wires have filled.
    Repeats(u64),
    /// A pattern under a rule table, which has so many `cells` `after` so many generations.
    Grows {
        after: u64,
        cells: u64,
    },
}

impl Claim {
    pub fn is_part(self) -> bool {
        matches!(self, Self::Catalyst | Self::Eats | Self::Reflects(_) | Self::Conduit(_))
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StillLife | Self::Catalyst => write!(f, "Still life"),
            Self::Eats => write!(f, "Eats a glider"),
            Self::Reflects(degrees) => write!(f, "Turns a glider by {degrees}°"),
            Self::Conduit(generations) => write!(f, "Moves a Herschel in {generations} generations"),
            Self::Period(period) | Self::Gun(period) | Self::Repeats(period) => {
                write!(f, "Period {}", grouped(period))
            }
            Self::Spaceship(motion) | Self::Puffer(motion) => {
                write!(f, "{}, period {}", motion.speed(), grouped(motion.period))
            }
            Self::Settles(lifespan) => write!(f, "Settles after {} generations", grouped(lifespan)),
            Self::Grows { after, cells } => {
                write!(f, "{} cells after {} generations", grouped(cells), grouped(after))
            }
            Self::Vanishes(lifespan) => write!(f, "Vanishes after {} generations", grouped(lifespan)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_read_as_hobbyists_write_them() {
        for (claim, text) in [
            (Claim::Period(3), "Period 3"),
            (Claim::Spaceship(Motion::new(-1, 1, 4)), "c/4 diagonal, period 4"),
            (Claim::Spaceship(Motion::new(-2, 0, 4)), "c/2 orthogonal, period 4"),
            (Claim::Spaceship(Motion::new(0, 4, 10)), "2c/5 orthogonal, period 10"),
            (Claim::Spaceship(Motion::new(-1, -2, 6)), "(2,1)c/6 oblique, period 6"),
            (Claim::Puffer(Motion::new(112, 112, 1344)), "c/12 diagonal, period 1,344"),
            (Claim::Settles(1103), "Settles after 1,103 generations"),
        ] {
            assert_eq!(claim.to_string(), text);
        }
    }
}

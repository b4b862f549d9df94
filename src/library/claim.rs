//! What a built-in pattern is said to do. `proofs.rs` runs each one to see that it does.

use std::fmt;

use super::Group;
use crate::life::grouped;

/// Periods are the least ones, and lifespans the first generation at which they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    StillLife,
    Period(u32),
    Spaceship(Motion),
    Gun(u32),
    Puffer(Motion),
    /// Only still lifes, oscillators and escaping gliders remain.
    Settles(u32),
    Vanishes(u32),
}

/// How far a pattern moves in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub(super) dx: i64,
    pub(super) dy: i64,
    pub(super) period: u32,
}

impl Claim {
    pub(super) fn group(self) -> Group {
        match self {
            Self::StillLife => Group::StillLife,
            Self::Period(_) => Group::Oscillator,
            Self::Spaceship(_) => Group::Spaceship,
            Self::Gun(_) => Group::Gun,
            Self::Puffer(_) => Group::Puffer,
            Self::Settles(_) | Self::Vanishes(_) => Group::Methuselah,
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StillLife => write!(f, "Still life"),
            Self::Period(period) | Self::Gun(period) => write!(f, "Period {}", grouped(period)),
            Self::Spaceship(motion) | Self::Puffer(motion) => write!(f, "{motion}"),
            Self::Settles(lifespan) => write!(f, "Settles after {} generations", grouped(lifespan)),
            Self::Vanishes(lifespan) => write!(f, "Vanishes after {} generations", grouped(lifespan)),
        }
    }
}

impl Motion {
    pub(super) const fn new(dx: i64, dy: i64, period: u32) -> Self {
        Self { dx, dy, period }
    }
}

impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (across, down, period) = (self.dx.abs(), self.dy.abs(), i64::from(self.period));
        let divides_all = |factor: &i64| [across, down, period].iter().all(|number| number % factor == 0);
        let common = (1..=period).rfind(divides_all).unwrap_or(1);
        let (long, short, time) = (across.max(down) / common, across.min(down) / common, period / common);
        let cells = if long == 1 { String::new() } else { long.to_string() };
        match short {
            0 => write!(f, "{cells}c/{time} orthogonal")?,
            _ if short == long => write!(f, "{cells}c/{time} diagonal")?,
            _ => write!(f, "({long},{short})c/{time} oblique")?,
        }
        write!(f, ", period {}", grouped(period))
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
            (Claim::Spaceship(Motion::new(0, 2, 7)), "2c/7 orthogonal, period 7"),
            (Claim::Spaceship(Motion::new(-1, -2, 6)), "(2,1)c/6 oblique, period 6"),
            (Claim::Puffer(Motion::new(112, 112, 1344)), "c/12 diagonal, period 1,344"),
            (Claim::Settles(1103), "Settles after 1,103 generations"),
        ] {
            assert_eq!(claim.to_string(), text);
        }
    }
}

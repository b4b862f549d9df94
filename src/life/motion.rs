//! How far a pattern moves in one period.

/// A pattern comes back after `period` generations, `dx` cells to the right and `dy` down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub dx: i64,
    pub dy: i64,
    pub period: u64,
}

impl Motion {
    pub const fn new(dx: i64, dy: i64, period: u64) -> Self {
        Self { dx, dy, period }
    }

    pub fn is_moving(self) -> bool {
        [self.dx, self.dy] != [0, 0]
    }

    /// The velocity in cells a generation, across and down.
    pub fn velocity(self) -> [f64; 2] {
        [self.dx, self.dy].map(|cells| cells as f64 / self.period as f64)
    }

    /// The speed as Life's literature writes it: c/4 diagonal, 2c/5 orthogonal, (2,1)c/6 oblique.
    pub fn speed(self) -> String {
        let period = self.period;
        let [x, y] = [self.dx, self.dy].map(i64::unsigned_abs);
        let long = x.max(y);
        let short = x.min(y);
        let direction = match short {
            0 => "orthogonal",
            _ if short == long => "diagonal",
            _ => return format!("({long},{short})c/{period} oblique"),
        };
        let divides_both = |&factor: &u64| long.is_multiple_of(factor) && period.is_multiple_of(factor);
        let common = (1..=long).rfind(divides_both).unwrap_or(1);
        match (long / common, period / common) {
            (1, 1) => format!("c {direction}"),
            (1, period) => format!("c/{period} {direction}"),
            (cells, period) => format!("{cells}c/{period} {direction}"),
        }
    }
}

//! Two-state rules that depend on how many of the eight neighbours live.

/// Bit n of each mask stands for n live neighbours. Birth on none (B0) is never set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LifeLike {
    pub(super) birth: u16,
    pub(super) survival: u16,
}

impl LifeLike {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub fn next(self, live: bool, neighbours: u32) -> bool {
        (if live { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// The same, from the count of all nine cells. `None` where that count cannot occur.
    pub fn next_by_total(self, live: bool, total: u32) -> Option<bool> {
        let neighbours = total.checked_sub(live.into()).filter(|&neighbours| neighbours <= 8)?;
        Some(self.next(live, neighbours))
    }

    #[cfg(test)]
    pub fn random(random: &mut fastrand::Rng) -> Self {
        Self { birth: random.u16(..512) & !1, survival: random.u16(..512) }
    }
}

#[cfg(test)]
impl std::str::FromStr for LifeLike {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<super::Transition>()?.life_like().ok_or_else(|| format!("{text} is not Life-like"))
    }
}

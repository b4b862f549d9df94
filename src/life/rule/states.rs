//! The number of states, as every notation writes it, and how cells pass through them.

use crate::life::{DEAD, LIVE, State};

pub const MOST_STATES: u16 = 256;

/// Why two rules cannot alternate.
pub const UNLIKE_HALVES: &str =
    "two rules that alternate need the same kind, neighbourhood and number of states";
pub const HALF_WITH_B0: &str = "lifelens does not run two rules that alternate where one has B0";

pub fn read_states(text: &str) -> Result<u16, String> {
    let states = text.parse().ok().filter(|states| (2..=MOST_STATES).contains(states));
    states.ok_or_else(|| format!("the number of states is from 2 to {MOST_STATES}, not '{text}'"))
}

/// Only state 1 is live. A cell that fails to survive passes through the higher states, one each generation,
/// and can be born again once it is back at 0.
pub fn aged(cell: State, is_favoured: bool, states: u16) -> State {
    match cell {
        DEAD | LIVE if is_favoured => LIVE,
        DEAD => DEAD,
        _ => ((u16::from(cell) + 1) % states) as State,
    }
}

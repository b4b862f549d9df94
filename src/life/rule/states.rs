//! The number of states, as every notation writes it.

pub const MOST_STATES: u16 = 256;

pub fn read_states(text: &str) -> Result<u16, String> {
    let states = text.parse().ok().filter(|states| (2..=MOST_STATES).contains(states));
    states.ok_or_else(|| format!("the number of states is from 2 to {MOST_STATES}, not '{text}'"))
}

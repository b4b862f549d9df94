//! The cell states that a file may have, and what they become under the rule in use.

use crate::life::{Cells, DEAD, MOST_STATES, Marks, State, StateMap, Transition};

/// The cell states of a file that is being read.
///
/// A reader passes each state that it meets through `admit`, which refuses those that the file's rule lacks. If the
/// pattern is to run under another rule, `translate` maps the states at the end, and words a warning from those that
/// were met.
pub struct States {
    /// How many states the file's rule has.
    count_in_file: u16,
    /// What each state becomes, where the rule in use is not the file's.
    map: Option<StateMap>,
    /// Whether the file's rule has the marks of History or Super, among which is the wall.
    has_walls: bool,
    refuses_walls: bool,
    is_met: [bool; 256],
}

impl Default for States {
    fn default() -> Self {
        Self { count_in_file: 2, map: None, has_walls: false, refuses_walls: false, is_met: [false; _] }
    }
}

impl States {
    /// Sets the file's own rule and the one that the pattern will run under. Each is `None` while it is unknown.
    pub fn set_rules(&mut self, in_file: Option<&Transition>, in_use: Option<&Transition>) {
        self.count_in_file = in_file.map_or(MOST_STATES, Transition::states);
        self.has_walls = in_file.and_then(Transition::marks).is_some_and(Marks::is_by_parity);
        self.map = match (in_file, in_use) {
            (_, None) => None,
            (Some(in_file), Some(in_use)) => in_file.states_under(in_use),
            (None, Some(in_use)) => {
                // An unknown rule is likely a table, whose higher states must not be taken for dying cells.
                let kept = if in_use.style().is_some() { in_use.states() } else { 2 };
                Some(std::array::from_fn(|state| if state < kept.into() { state as State } else { DEAD }))
            }
        };
    }

    /// Whether a wall has been read that the rule in use would turn into a dead cell.
    fn loses_walls(&self) -> bool {
        let wall = usize::from(Marks::WALL);
        self.has_walls && self.is_met[wall] && self.map.is_some_and(|map| map[wall] == DEAD)
    }

    /// From now on a wall is an error. It is for a file whose own rule runs here only without its marks.
    pub fn refuse_walls(&mut self) {
        self.refuses_walls = true;
    }

    /// The bits that the highest age needs, where a cell's age is its state less one.
    pub fn age_bits(&self) -> usize {
        (u16::BITS - (self.count_in_file - 2).leading_zeros()) as usize
    }

    /// Checks a state that a cell of the file has, and notes that it was met.
    pub fn admit(&mut self, state: u32) -> Result<State, String> {
        if state >= self.count_in_file.into() {
            return Err(format!(
                "cell state {state} is too high for the rule, whose highest is {}",
                self.count_in_file - 1
            ));
        }
        if self.refuses_walls && state == u32::from(Marks::WALL) {
            let cause = "walls (state 6) cannot run under this rule; give the rule with --rule to drop them";
            return Err(cause.to_owned());
        }
        self.is_met[state as usize] = true;
        Ok(state as State)
    }

    /// Checks the states that have been met once more, for a rule that was named after the cells.
    pub fn admit_again(&mut self) -> Result<(), String> {
        for state in (0..self.is_met.len()).rev() {
            if self.is_met[state] {
                self.admit(state as u32)?;
            }
        }
        Ok(())
    }

    /// Maps the cells to the states of the rule in use. Returns a warning too, unless they are left as they are.
    pub fn translate(&self, cells: Cells) -> (Cells, Option<String>) {
        let lowest_changed = |map: &StateMap| (0..256).find(|&state| usize::from(map[state]) != state);
        let is_changed =
            |map: &StateMap| (0..256).any(|state| self.is_met[state] && usize::from(map[state]) != state);
        let Some(map) = self.map.filter(is_changed) else { return (cells, None) };
        let warning = if self.loses_walls() {
            "wall cells (state 6) were read as dead, so the pattern may run differently".to_owned()
        } else if self.has_walls {
            "the rule lacks the file's marks, so marked cells were read as plain ones".to_owned()
        } else {
            format!("cells in states above {} were read as dead", lowest_changed(&map).unwrap_or(1) - 1)
        };
        (cells.mapped(&map), Some(warning))
    }
}

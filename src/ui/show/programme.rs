//! The looks that a show goes through.

use crate::config::ShowSettings;
use crate::render::Look;
use crate::ui::canvas::Pane;

/// The looks of a show, and whose turn it is.
///
/// `begin` gives the pane its first look before anything is drawn, and `advance` fades into each next one on time. A
/// look that the user changes gets a whole turn from then on, and comes back as the user left it.
#[derive(Default)]
pub struct Programme {
    looks: Vec<Look>,
    begins_with_own_look: bool,
    seconds_a_look: f64,
    repeats_torus: bool,
    /// The index of the look whose turn it is.
    turn: usize,
    next_turn_time: f64,
    /// The pane's look as it was last seen, by which a change of the user's is noticed.
    last_look: Look,
}

impl Programme {
    /// A programme of these looks. Without any, the tab's own stays throughout.
    pub fn new(looks: Vec<Look>, settings: &ShowSettings) -> Self {
        Self {
            begins_with_own_look: settings.begins_with_own_look || looks.is_empty(),
            looks,
            seconds_a_look: settings.seconds_a_look.max(1).into(),
            repeats_torus: settings.repeats_torus,
            ..Self::default()
        }
    }

    pub fn begin(&mut self, pane: &mut Pane, now: f64) {
        if self.begins_with_own_look {
            self.looks.insert(0, pane.view.filtered_look());
            pane.change_film(|film| {
                film.change_all(|look| {
                    look.grid_lines = false;
                    look.cells.repeats |= self.repeats_torus;
                });
            });
        } else {
            pane.change_film(|film| film.later_looks.clear());
            self.fade_in(pane);
        }
        self.start_turn(pane, now);
    }

    /// Takes over a change that the user has made to the look. Returns whether there was one.
    pub fn adopt_change(&mut self, pane: &Pane, now: f64) -> bool {
        if pane.film() == self.last_look {
            return false;
        }
        self.looks[self.turn] = pane.view.filtered_look();
        self.start_turn(pane, now);
        true
    }

    pub fn advance(&mut self, pane: &mut Pane, now: f64) {
        // A film with keyframes of whole looks is its own programme.
        let has_turns = self.looks.len() > 1 && self.last_look.later_looks.is_empty();
        if has_turns && now >= self.next_turn_time {
            self.turn = (self.turn + 1) % self.looks.len();
            self.fade_in(pane);
            self.start_turn(pane, now);
        }
    }

    fn fade_in(&self, pane: &mut Pane) {
        let mut look = self.looks[self.turn].clone();
        look.grid_lines = false;
        look.cells.repeats |= self.repeats_torus;
        look.cells.smooth |= pane.view.look.cells.smooth;
        pane.fade_into(look);
    }

    fn start_turn(&mut self, pane: &Pane, now: f64) {
        self.last_look = pane.film();
        self.next_turn_time = now + self.seconds_a_look;
    }
}

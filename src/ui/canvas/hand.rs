//! Holds the piece that was placed last, and tells the document of each change to it.

use anyhow::{Context as _, Result, ensure};
use egui::Ui;

use super::piece::{Move, Piece};
use super::placements::{PlacementsCard, PlacementsEvent};
use super::toolbox::Toolbox;
use crate::document::{Operation, Placing, Verb, View};
use crate::life::{Clip, Mirrors, Rule, Selection, Symmetry};
use crate::ui::requests::Requests;
use crate::workspace::{Command, Notice, PaneStatus, Study, StudyKind, TabCommand};

/// Holds the `Piece` that can still be moved, and sends the document a new edit for it after each move.
///
/// The cells of a selection must first be fetched from the workspace, so moves that come before them wait here.
/// Letting go of a piece loses nothing, since it is an edit of the document from its first move on.
#[derive(Default)]
pub struct Hand {
    piece: Option<Piece>,
    /// The tool options that the piece was last placed with. `None` while lifted cells have not been moved.
    placed_with: Option<(Placing, Symmetry)>,
    /// A selection whose cells have been asked for, and what is to be done to them when they come.
    lifting: Option<(Selection, Vec<Move>)>,
    placements: Option<PlacementsCard>,
}

impl Hand {
    pub fn piece(&self) -> Option<&Piece> {
        self.piece.as_ref()
    }

    /// Whether it neither holds a piece nor waits for one.
    pub fn is_empty(&self) -> bool {
        self.piece.is_none() && self.lifting.is_none()
    }

    /// Places new cells, and holds on to them.
    pub fn stamp(&mut self, piece: Piece, toolbox: &Toolbox, requests: &mut Requests) {
        *self = Self { piece: Some(piece), ..Self::default() };
        self.place(toolbox, requests);
    }

    /// Asks for the cells of a selection. The run stops, or they would change under the hand.
    pub fn lift(&mut self, selection: Selection, requests: &mut Requests) {
        if self.lifting.as_ref().is_none_or(|(asked, _)| *asked != selection) {
            requests.tab_command(TabCommand::Pause);
            requests.tab_command(TabCommand::Pick(selection.clone()));
            self.lifting = Some((selection, Vec::new()));
        }
    }

    /// Whether these are the cells that `lift` has asked for.
    pub fn awaits(&self, clip: &Clip) -> bool {
        self.lifting.as_ref().is_some_and(|(selection, _)| selection.area == clip.area())
    }

    /// Holds the cells that it `awaits` as a piece, and makes the moves that have waited for them.
    pub fn take_up(&mut self, clip: Clip, rule: &Rule, toolbox: &Toolbox, requests: &mut Requests) {
        let Some((selection, moves)) = self.lifting.take() else { return };
        *self = Self { piece: Some(Piece::lifted(clip, selection)), ..Self::default() };
        for step in moves {
            self.make(step, rule, toolbox, requests);
        }
    }

    /// Moves the piece, or keeps the move for one that is still being lifted.
    pub fn make(&mut self, step: Move, rule: &Rule, toolbox: &Toolbox, requests: &mut Requests) {
        if let Some(piece) = &mut self.piece {
            match piece.make(step, rule) {
                Ok(true) => self.place(toolbox, requests),
                Ok(false) => {}
                Err(error) => requests.notice(Notice::Warning(format!("{error:#}"))),
            }
        } else if let Some((_, moves)) = &mut self.lifting {
            moves.push(step);
        }
    }

    /// Places the piece anew if the paste mode or the mirrors have changed.
    pub fn follow_options(&mut self, toolbox: &Toolbox, requests: &mut Requests) {
        if self.placed_with.is_some_and(|options| options != (toolbox.placing, toolbox.symmetry)) {
            self.place(toolbox, requests);
        }
    }

    /// Asks what the piece would do at every place nearby.
    pub fn try_placements(
        &mut self,
        pane: &PaneStatus,
        toolbox: &Toolbox,
        requests: &mut Requests,
    ) -> Result<()> {
        let piece = self
            .piece
            .as_ref()
            .context("place a stamp or nudge a selection first, near the cells that it is to meet")?;
        ensure!(toolbox.placing == Placing::Or, "placements are tried only while pasting adds to the cells");
        ensure!(
            toolbox.symmetry.mirrors == Mirrors::None,
            "placements are tried only while the mirrors are off"
        );
        let forms = piece.forms(&pane.rule())?;
        let study = Study::Placements {
            piece: piece.id,
            source: piece.source().cloned(),
            forms: forms.iter().map(Piece::cells).collect(),
        };
        requests.command(Command::Study(pane.tab.id, study));
        self.placements = Some(PlacementsCard::new(forms, &pane.answers.placements));
        Ok(())
    }

    /// Draws the card of placements while its piece is held, and moves the piece to the one that is chosen.
    pub fn show_placements(
        &mut self,
        ui: &Ui,
        pane: &PaneStatus,
        toolbox: &Toolbox,
        requests: &mut Requests,
    ) {
        let Some(card) = &mut self.placements else { return };
        let is_held = self.piece.as_ref().is_some_and(|piece| card.is_about(piece.id));
        match if is_held { card.show(ui, &pane.answers.placements) } else { Some(PlacementsEvent::Closed) } {
            Some(PlacementsEvent::Chose(piece)) => {
                self.piece = Some(*piece);
                self.place(toolbox, requests);
            }
            Some(PlacementsEvent::Closed) => {
                self.placements = None;
                requests.command(Command::StopStudy(StudyKind::Placements));
            }
            None => {}
        }
    }

    fn place(&mut self, toolbox: &Toolbox, requests: &mut Requests) {
        if let Some(piece) = &self.piece {
            requests.tab_command(TabCommand::PlacePiece(piece.id, piece.operation(toolbox)));
            self.placed_with = Some((toolbox.placing, toolbox.symmetry));
        }
    }

    /// Lets go of the piece, which stays where it is and is selected if it was lifted. Returns whether there was one.
    pub fn let_go(&mut self, view: &mut View) -> bool {
        let Some(piece) = self.piece.take() else { return false };
        self.placed_with = None;
        view.selection = piece.selection();
        true
    }

    /// Stops waiting for cells that were being lifted.
    pub fn stop_lifting(&mut self) {
        self.lifting = None;
    }

    /// Empties the hand before an undo, which takes the piece back to where it was lifted from.
    pub fn let_go_for_undo(&mut self, view: &mut View) {
        let held = self.piece.take();
        *self = Self::default();
        if let Some(piece) = held {
            view.selection = piece.source().cloned();
        }
    }

    /// Deletes the piece, and lifted cells with it. Returns whether there was one.
    pub fn delete(&mut self, requests: &mut Requests) -> bool {
        let held = self.piece.take();
        *self = Self::default();
        let Some(piece) = held else { return false };
        requests.tab_command(match piece.source() {
            Some(source) => TabCommand::PlacePiece(piece.id, Operation::Within(source.clone(), Verb::Clear)),
            None => TabCommand::RemovePiece(piece.id),
        });
        true
    }
}

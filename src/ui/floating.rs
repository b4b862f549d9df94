//! Cards that float over the picture, and keep out of each other's way.

use egui::{Align2, Area, Context, Id, Pos2, Rect, Ui, Vec2, vec2};

use super::style;

/// The space between a card and the picture's edge, in points.
const MARGIN: f32 = 12.0;
/// The space between two cards, in points.
const GAP: f32 = 6.0;

/// Where on the picture a card would like to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Top,
    TopRight,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Spot {
    fn pivot(self) -> Align2 {
        match self {
            Self::Top => Align2::CENTER_TOP,
            Self::TopRight => Align2::RIGHT_TOP,
            Self::BottomLeft => Align2::LEFT_BOTTOM,
            Self::Bottom => Align2::CENTER_BOTTOM,
            Self::BottomRight => Align2::RIGHT_BOTTOM,
        }
    }
}

/// The picture's place in this frame, and what covers it so far. Cards come from many parts of the interface, so this
/// lives in egui's context.
#[derive(Clone)]
struct Room {
    picture: Rect,
    taken: Vec<Rect>,
}

impl Room {
    fn id() -> Id {
        Id::unique("room for cards")
    }

    /// The place nearest to `spot` in which a card of this size covers no other, if there is one.
    fn place(&self, spot: Spot, within: Rect, size: Vec2) -> Option<Rect> {
        let is_from_top = matches!(spot, Spot::Top | Spot::TopRight);
        let mut place = spot.pivot().align_size_within_rect(size, within);
        while let Some(other) = self.taken.iter().find(|other| other.intersects(place)) {
            let shift = if is_from_top {
                other.bottom() + GAP - place.top()
            } else {
                other.top() - GAP - place.bottom()
            };
            place = place.translate(vec2(0.0, shift));
        }
        let is_inside = place.top() >= self.picture.top() && place.bottom() <= self.picture.bottom();
        (is_inside || self.taken.is_empty()).then_some(place)
    }
}

/// Starts a frame with no cards over the `picture`. With `None`, as in a show, there is no room for any.
pub fn begin_frame(context: &Context, picture: Option<Rect>) {
    context.data_mut(|data| match picture {
        Some(picture) => {
            data.insert_temp(Room::id(), Room { picture, taken: Vec::new() });
        }
        None => data.remove::<Room>(Room::id()),
    });
}

/// Keeps the cards that come later in this frame off a part of the picture.
pub fn reserve(context: &Context, area: Rect) {
    let Some(mut room) = context.data(|data| data.get_temp::<Room>(Room::id())) else { return };
    room.taken.push(area);
    context.data_mut(|data| data.insert_temp(Room::id(), room));
}

/// One card. Those that are shown first in a frame get their spots, and later ones move towards the middle to make
/// way. A card for which no room is left waits, unseen, until another has gone.
pub struct Card {
    id: Id,
    spot: Spot,
    /// The pane that the card belongs to, if not to the whole picture.
    pane: Option<Rect>,
    takes_clicks: bool,
}

impl Card {
    pub fn new(name: impl egui::AsIdSalt, spot: Spot) -> Self {
        Self { id: Id::unique("card").with(name), spot, pane: None, takes_clicks: true }
    }

    pub fn in_pane(self, pane: Rect) -> Self {
        Self { pane: Some(pane), ..self }
    }

    /// Lets clicks through to the cells under the card.
    pub fn see_through(self) -> Self {
        Self { takes_clicks: false, ..self }
    }

    /// Returns `None` if there was no room for the card.
    pub fn show<R>(self, context: &Context, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        let room: Room = context.data(|data| data.get_temp(Room::id()))?;
        let within = self.pane.unwrap_or(room.picture).shrink(MARGIN);
        // egui learns a card's size by drawing it, and draws it unseen the first time.
        let known_size =
            context.memory(|memory| memory.area_rect(self.id)).map_or(Vec2::ZERO, |rect| rect.size());
        let place = room.place(self.spot, within, known_size)?;
        let anchor: Pos2 = self.spot.pivot().pos_in_rect(&place);
        let area = Area::new(self.id).pivot(self.spot.pivot()).fixed_pos(anchor);
        let shown = area.interactable(self.takes_clicks).show(context, |ui| {
            let frame = style::card(ui.visuals());
            ui.set_max_width(within.width());
            frame.show(ui, contents).inner
        });
        let size = shown.response.rect.size();
        reserve(context, self.spot.pivot().anchor_size(anchor, size));
        if (size - known_size).length() > 0.5 {
            context.request_repaint();
        }
        Some(shown.inner)
    }
}

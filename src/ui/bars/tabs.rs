//! The strip of tabs above the picture.

mod all_tabs;

use std::ops::Range;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Checkbox, Color32, FontId, Galley, Id, Layout, Popup, PopupCloseBehavior, Rect,
    Response, Role, Sense, Ui, WidgetInfo, vec2,
};

use crate::document::DocumentId;
use crate::ui::action::Action;
use crate::ui::action_states::ActionStates;
use crate::ui::requests::Requests;
use crate::ui::style::{self, BAR_HEIGHT};
use crate::ui::widgets::named;
use crate::ui::{comments, icons};
use crate::workspace::{Command, Status, TabStatus};
use all_tabs::AllTabs;

const WIDEST_TAB: f32 = 206.0;
/// Tabs are narrowed to make room for more, but not below this, unless not even two would fit.
const NARROWED_TAB: f32 = 140.0;
/// So many letters at the end of a label are kept when it is shortened.
const END_LETTERS: usize = 7;
const CLOSE_WIDTH: f32 = 24.0;
const PADDING: f32 = 10.0;
const GAP: f32 = 2.0;
const ICON_BUTTON_WIDTH: f32 = 32.0;
const SPLIT_BUTTON_WIDTH: f32 = 48.0;
const LINK_BUTTON_WIDTH: f32 = 44.0;
/// How far the wheel must turn, in points, to move the strip by one tab.
const SCROLL_PER_TAB: f32 = 40.0;

/// Draws the tabs, which can be clicked, closed and dragged.
///
/// Only whole tabs are shown, and only those are laid out. Where not all fit, the wheel moves along them and a button
/// lists them all. The strip moves to the active tab only when that or the room changes, so that the user is free to
/// scroll away from it.
#[derive(Default)]
pub struct TabStrip {
    /// The index of the leftmost tab in sight.
    first: usize,
    shows_active: bool,
    /// The active tab, its index and the width of the strip, when that tab was last brought into sight.
    scrolled_to: Option<(DocumentId, usize, f32)>,
    /// The turn of the wheel that has not added up to a tab yet, in points.
    pending_scroll: f32,
    all_tabs: AllTabs,
}

/// Measures the tabs for a strip of one width.
struct TabSizes<'a> {
    ui: &'a Ui,
    tabs: &'a [TabStatus],
    room: f32,
}

impl TabSizes<'_> {
    /// A tab's label. A long one loses its middle, since the names of a series of files differ only at their ends.
    fn label(&self, index: usize) -> Arc<Galley> {
        let most_tabs = (self.room / NARROWED_TAB).floor().max(2.0).min(self.tabs.len() as f32);
        let widest = (self.room / most_tabs - GAP).floor().min(WIDEST_TAB);
        let text_width = widest - PADDING - CLOSE_WIDTH - 1.0;
        let label = self.tabs[index].label();
        let whole = self.lay_out(&label, text_width);
        if !whole.elided {
            return whole;
        }
        let end_start = label.char_indices().nth_back(END_LETTERS - 1).map_or(0, |(place, _)| place);
        let (start, end) = label.split_at(end_start);
        let end_width = self.lay_out(end, text_width).size().x;
        // The spare points allow for the rounding of two widths, and for kerning.
        let start = self.lay_out(start, text_width - end_width - 2.0);
        let start: String = start.rows.iter().map(|row| row.text()).collect();
        self.lay_out(&format!("{start}{end}"), text_width)
    }

    fn lay_out(&self, text: &str, width: f32) -> Arc<Galley> {
        let text = comments::short_name(text).to_owned();
        let mut job = LayoutJob::simple_singleline(text, FontId::proportional(13.0), Color32::PLACEHOLDER);
        job.wrap = TextWrapping::truncate_at_width(width);
        self.ui.painter().layout_job(job)
    }

    /// How many of these tabs fit, taken in their order. The first always does.
    fn count_fitting(&self, indices: impl Iterator<Item = usize>) -> usize {
        let mut width = 0.0;
        let mut count = 0;
        for index in indices {
            width += tab_width(&self.label(index)) + GAP;
            if width > self.room && count > 0 {
                break;
            }
            count += 1;
        }
        count
    }

    fn starting_with(&self, first: usize) -> Range<usize> {
        first..first + self.count_fitting(first..self.tabs.len())
    }

    fn ending_with(&self, last: usize) -> Range<usize> {
        last + 1 - self.count_fitting((0..=last).rev())..last + 1
    }
}

/// The button has a word, because every icon for two panes also looks like Pause.
fn split_button(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    let action = Action::SideBySide;
    let button = Button::selectable(states.is_on(action), "Split");
    let button = named(ui.add_enabled(states.is_possible(action), button), action.name());
    if button.on_hover_text(action.tooltip(ui, action.name())).clicked() {
        requests.action(action);
    }
}

fn tab_width(label: &Galley) -> f32 {
    PADDING + label.size().x + CLOSE_WIDTH
}

impl TabStrip {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, states: &ActionStates, requests: &mut Requests) {
        let has_two_panes = status.panes.len() > 1;
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.spacing_mut().item_spacing.x = GAP;
            let link_width = if has_two_panes { LINK_BUTTON_WIDTH + GAP } else { 0.0 };
            let mut room =
                ui.available_width() - ICON_BUTTON_WIDTH - SPLIT_BUTTON_WIDTH - 2.0 * GAP - link_width;
            let fitting = TabSizes { ui, tabs: &status.tabs, room }.starting_with(0);
            let is_crowded = fitting.len() < status.tabs.len();
            if is_crowded {
                room -= AllTabs::BUTTON_WIDTH + GAP;
            }
            self.tabs(ui, status, room, requests);
            states.button(ui, icons::PLUS, Action::New, requests);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                split_button(ui, states, requests);
                if has_two_panes {
                    link_menu(ui, states, requests);
                }
                if is_crowded {
                    self.all_tabs.show(ui, status, requests);
                }
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, status: &Status, room: f32, requests: &mut Requests) {
        let sizes = TabSizes { ui, tabs: &status.tabs, room };
        let in_sight = self.scroll(&sizes, status);
        let labels: Vec<Arc<Galley>> = in_sight.clone().map(|index| sizes.label(index)).collect();
        let tabs = &status.tabs[in_sight.clone()];
        let mut buttons = Vec::new();
        for (tab, label) in tabs.iter().zip(labels) {
            buttons.push(tab_button(ui, tab, label, status, requests));
        }
        // A dragged tab passes another at that one's middle.
        if let Some(from) = buttons.iter().position(Response::dragged)
            && let Some(pointer) = buttons[from].interact_pointer_pos()
        {
            let is_before =
                |&(index, tab): &(usize, &Response)| index != from && tab.rect.center().x < pointer.x;
            let to = buttons.iter().enumerate().filter(is_before).count();
            if to != from {
                requests.command(Command::MoveTab(tabs[from].id, in_sight.start + to));
            }
        }
    }

    /// Follows the wheel and the active tab. Returns the indices of the tabs to show.
    fn scroll(&mut self, sizes: &TabSizes<'_>, status: &Status) -> Range<usize> {
        if sizes.ui.rect_contains_pointer(sizes.ui.max_rect()) {
            let delta = sizes.ui.input(|input| input.smooth_scroll_delta());
            self.pending_scroll -= delta.x + delta.y;
        }
        let steps = (self.pending_scroll / SCROLL_PER_TAB).trunc();
        self.pending_scroll -= steps * SCROLL_PER_TAB;
        let last_first = sizes.ending_with(status.tabs.len() - 1).start;
        let mut first = self.first.saturating_add_signed(steps as isize).min(last_first);

        let active = status.active_index();
        let wanted = Some((status.active_id(), active, sizes.room));
        // A star or a new name can widen the tabs, which must not push the active one out.
        if self.scrolled_to != wanted || (self.shows_active && steps == 0.0) {
            self.scrolled_to = wanted;
            first = first.clamp(sizes.ending_with(active).start, active);
        }
        let in_sight = sizes.starting_with(first);
        self.first = first;
        self.shows_active = in_sight.contains(&active);
        in_sight
    }
}

fn tab_button(
    ui: &mut Ui,
    tab: &TabStatus,
    text: Arc<Galley>,
    status: &Status,
    requests: &mut Requests,
) -> Response {
    let is_active = tab.id == status.active_id();
    let is_shown = status.panes.iter().any(|pane| pane.tab.id == tab.id);
    let label = comments::short_name(&tab.label()).to_owned();
    let (_, rect) = ui.allocate_space(vec2(tab_width(&text), BAR_HEIGHT));
    let id = Id::unique(("tab", tab.id));
    let response = ui.interact(rect, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_active, format!("Tab {label}")));
    let close = ui.interact(rect.with_min_x(rect.right() - CLOSE_WIDTH), id.with("close"), Sense::CLICK);
    close.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Close {label}")));

    let visuals = ui.visuals();
    let is_hovered = response.contains_pointer();
    if is_shown || is_hovered {
        let fill = if is_active { visuals.widgets.inactive.weak_bg_fill } else { visuals.panel_fill };
        ui.painter().rect_filled(rect, 5, fill);
    }
    if is_active {
        let line = Rect::from_x_y_ranges(rect.x_range().shrink(6.0), rect.bottom() - 2.0..=rect.bottom());
        ui.painter().rect_filled(line, 1, style::accent(ui));
    }
    let text_colour =
        |is_strong: bool| if is_strong { visuals.strong_text_color() } else { visuals.weak_text_color() };
    ui.painter().galley(
        rect.left_center() + vec2(PADDING, -text.size().y / 2.0),
        text,
        text_colour(is_shown),
    );
    if is_active || is_hovered {
        ui.painter().text(
            close.rect.center(),
            Align2::CENTER_CENTER,
            icons::CLOSE,
            FontId::proportional(12.0),
            text_colour(close.hovered()),
        );
    }

    if close.clicked() || response.middle_clicked() {
        requests.command(Command::Close { tab: tab.id, discards: false });
    } else if response.clicked() || response.drag_started() {
        requests.command(Command::Activate(tab.id));
    }
    Popup::context_menu(&response).show(|ui| tab_menu(ui, tab.id, is_shown, requests));
    response.on_hover_text(tab.file.as_ref().map_or(label, |path| path.to_string_lossy().into_owned()))
}

fn tab_menu(ui: &mut Ui, tab: DocumentId, is_shown: bool, requests: &mut Requests) {
    for (name, is_possible, command) in [
        ("Show beside", !is_shown, Command::ShowBeside(tab)),
        ("Duplicate", true, Command::Duplicate(tab)),
        ("Close", true, Command::Close { tab, discards: false }),
    ] {
        if ui.add_enabled(is_possible, Button::new(name)).clicked() {
            requests.command(command);
        }
    }
}

/// Draws the button whose menu links two tabs side by side. It is lit while anything is linked.
fn link_menu(ui: &mut Ui, states: &ActionStates, requests: &mut Requests) {
    let links =
        [(Action::LinkCameras, "Pan and zoom together"), (Action::LinkClocks, "Run and step together")];
    let is_linked = links.iter().any(|&(action, _)| states.is_on(action));
    let button = ui.add_sized([LINK_BUTTON_WIDTH, BAR_HEIGHT], Button::selectable(is_linked, "Link"));
    let button = button.on_hover_text("Move or run the two tabs together");
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        for (action, name) in links {
            let mut is_on = states.is_on(action);
            if ui.add_enabled(states.is_possible(action), Checkbox::new(&mut is_on, name)).clicked() {
                requests.action(action);
            }
        }
    });
}

//! The menus at the top of a Mac's screen, made from the table of actions.

use std::sync::Arc;

use anyhow::Result;
use muda::{CheckMenuItem, Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};
use winit::event_loop::EventLoopProxy;

use crate::app::app_message::AppMessage;
use crate::ui::{Action, ActionStates, MENUS, MenuEntry, Target};

/// These belong in the menu that has the app's name, and in no other.
const APP_MENU_ACTIONS: [Action; 3] = [Action::About, Action::Shortcuts, Action::Quit];

/// Owns the menu bar, and keeps its ticks and its greyed lines true.
///
/// Its lines have no key equivalents. AppKit would take those keys before the window saw them, so a text field would lose
/// Cmd+C, and the user's own shortcuts would not hold. The window's own menus show the keys.
pub struct MenuBar {
    /// The bar shows for as long as this lives.
    menu: Menu,
    items: Vec<ActionItem>,
}

/// One action in a menu.
struct ActionItem {
    action: Action,
    item: CheckMenuItem,
}

impl MenuBar {
    /// Shows the bar. Each choice in it is sent to the event loop.
    pub fn new(proxy: EventLoopProxy<AppMessage>) -> Result<Self> {
        let mut bar = Self { menu: Menu::new(), items: Vec::new() };
        bar.menu.append(&app_menu()?)?;
        for (title, entries) in MENUS {
            let submenu = bar.submenu(title, entries)?;
            bar.menu.append(&submenu)?;
        }
        let windows = Submenu::with_items(
            "Window",
            true,
            &[&PredefinedMenuItem::minimize(None), &PredefinedMenuItem::maximize(None)],
        )?;
        // Help stays the last menu.
        bar.menu.insert(&windows, MENUS.len())?;
        bar.menu.init_for_nsapp();
        windows.set_as_windows_menu_for_nsapp();
        MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
            if let Ok(Target::Action(action)) = Target::named(event.id.as_ref()) {
                // Sending fails only once the event loop has ended.
                let _ = proxy.send_event(AppMessage::Menu(action));
            }
        })));
        Ok(bar)
    }

    /// A click ticks a line by itself, so this must follow every choice.
    pub fn update_states(&self, states: &ActionStates) {
        for ActionItem { action, item } in &self.items {
            if item.is_checked() != states.is_on(*action) {
                item.set_checked(states.is_on(*action));
            }
            if item.is_enabled() != states.is_possible(*action) {
                item.set_enabled(states.is_possible(*action));
            }
        }
    }

    fn submenu(&mut self, title: &str, entries: &[MenuEntry]) -> Result<Submenu> {
        let submenu = Submenu::new(title, true);
        for entry in entries {
            match entry {
                MenuEntry::Row(row) if APP_MENU_ACTIONS.contains(&row.action) => {}
                MenuEntry::Row(row) => {
                    let item = CheckMenuItem::with_id(row.id, row.name, true, false, None);
                    submenu.append(&item)?;
                    self.items.push(ActionItem { action: row.action, item });
                }
                MenuEntry::Separator => submenu.append(&PredefinedMenuItem::separator())?,
                MenuEntry::Submenu(title, entries) => submenu.append(&self.submenu(title, entries)?)?,
                // These lists come from the disk as a menu opens, so only the window's own menus have them.
                MenuEntry::RecentFiles | MenuEntry::ScriptFiles => {}
            }
        }
        Ok(submenu)
    }
}

/// Its Quit is our own action, since the system's would leave without asking about unsaved work.
fn app_menu() -> Result<Submenu> {
    let [about, shortcuts, quit] =
        APP_MENU_ACTIONS.map(|action| MenuItem::with_id(action.id(), action.name(), true, None));
    Ok(Submenu::with_items(
        "lifelens",
        true,
        &[
            &about,
            &shortcuts,
            &PredefinedMenuItem::separator(),
            &PredefinedMenuItem::services(None),
            &PredefinedMenuItem::separator(),
            &PredefinedMenuItem::hide(None),
            &PredefinedMenuItem::hide_others(None),
            &PredefinedMenuItem::show_all(None),
            &PredefinedMenuItem::separator(),
            &quit,
        ],
    )?)
}

//! The desktop's file dialogs, on a thread of their own.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rfd::FileDialog;
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::message::Message;
use crate::ui::Purpose;

/// `rfd` answers the same for Cancel and for a desktop without dialogs, but nobody cancels this fast.
const FASTEST_CANCEL: Duration = Duration::from_millis(500);

/// `near` is the open file.
pub fn choose(parent: &Window, purpose: Purpose, near: Option<PathBuf>, proxy: EventLoopProxy<Message>) {
    // Without a parent, a dialog can end up behind the window.
    let mut dialog = FileDialog::new().set_parent(parent).set_title(purpose.wording().title);
    std::thread::spawn(move || {
        if let Some(folder) = near.as_deref().and_then(std::path::Path::parent) {
            dialog = dialog.set_directory(folder);
        }
        let stem = near
            .as_deref()
            .and_then(std::path::Path::file_prefix)
            .map_or("pattern".into(), |stem| stem.to_string_lossy());
        let start = Instant::now();
        let path = match (&purpose, purpose.extension()) {
            (Purpose::LibraryFolder, _) => dialog.pick_folder(),
            (Purpose::ForScript(request), _) if request.is_folder() => dialog.pick_folder(),
            (Purpose::ForScript(request), _) if request.may_be_new() => dialog
                .set_file_name(request.suggestion.file_name().unwrap_or_default().to_string_lossy())
                .save_file(),
            (_, Some(extension)) => dialog.set_file_name(format!("{stem}.{extension}")).save_file(),
            (_, None) => dialog.pick_file(),
        };
        let is_missing = (path.is_none() && start.elapsed() < FASTEST_CANCEL).then(|| purpose.clone());
        for message in [Message::ChooserClosed { is_missing }]
            .into_iter()
            .chain(path.map(|path| Message::Chosen(purpose, path)))
        {
            drop(proxy.send_event(message));
        }
    });
}

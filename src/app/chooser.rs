//! The desktop's own dialogs. Those for files run on a thread of their own.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rfd::{FileDialog, MessageDialog, MessageLevel};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

use super::app_message::AppMessage;
use crate::ui::Purpose;

/// `rfd` answers the same for Cancel and for a desktop without dialogs, but nobody cancels this fast.
const FASTEST_CANCEL: Duration = Duration::from_millis(500);

/// Opens a dialog beside `open_file`, and returns at once. The event loop is sent `ChooserClosed`, and then `Chosen`
/// if the user picked a path.
pub fn choose(
    parent: &Window,
    purpose: Purpose,
    open_file: Option<PathBuf>,
    proxy: EventLoopProxy<AppMessage>,
) {
    // Without a parent, a dialog can end up behind the window.
    let dialog = FileDialog::new().set_parent(parent).set_title(purpose.wording().title);
    std::thread::spawn(move || {
        let start = Instant::now();
        let path = run_dialog(dialog, &purpose, open_file.as_deref());
        let has_no_dialogs = cfg!(target_os = "linux") && path.is_none() && start.elapsed() < FASTEST_CANCEL;
        let unanswered = has_no_dialogs.then(|| purpose.clone());
        // Sending fails only once the event loop has ended.
        let _ = proxy.send_event(AppMessage::ChooserClosed { unanswered });
        if let Some(path) = path {
            let _ = proxy.send_event(AppMessage::Chosen(purpose, path));
        }
    });
}

/// Shows the kind of dialog that the purpose calls for, and waits for the user.
fn run_dialog(mut dialog: FileDialog, purpose: &Purpose, open_file: Option<&Path>) -> Option<PathBuf> {
    if let Some(folder) = open_file.and_then(Path::parent) {
        dialog = dialog.set_directory(folder);
    }
    match (purpose, purpose.extension()) {
        (Purpose::LibraryFolder, _) => dialog.pick_folder(),
        (Purpose::ForScript(request), _) if request.is_folder() => dialog.pick_folder(),
        (Purpose::ForScript(request), _) if request.may_be_new() => {
            let name = request.suggestion.file_name().unwrap_or_default();
            dialog.set_file_name(name.to_string_lossy()).save_file()
        }
        (_, Some(extension)) => {
            for file_type in purpose.file_types() {
                dialog = dialog.add_filter(file_type.name, file_type.extensions);
            }
            let stem = open_file.and_then(Path::file_prefix).unwrap_or("pattern".as_ref());
            dialog.set_file_name(format!("{}.{extension}", stem.to_string_lossy())).save_file()
        }
        (_, None) => dialog.pick_file(),
    }
}

/// Shows the error that ends the program, and waits for the user.
pub fn show_error(error: &anyhow::Error) {
    MessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title("lifelens")
        .set_description(format!("{error:#}"))
        .show();
}

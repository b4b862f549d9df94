//! Telling the desktop that a window's colours are sRGB, as those of exports are.

use winit::window::Window;

/// A Mac takes an unmarked window's colours for those of its wide display, and so shows them too saturated. The other
/// desktops take them for sRGB.
pub fn mark_as_srgb(window: &Window) {
    #[cfg(target_os = "macos")]
    {
        use objc2_app_kit::{NSColorSpace, NSView};
        use winit::raw_window_handle::{HasWindowHandle as _, RawWindowHandle};

        let Ok(RawWindowHandle::AppKit(handle)) = window.window_handle().map(|handle| handle.as_raw()) else {
            return;
        };
        // SAFETY: winit gives the handle only on the main thread, and the view lives as long as the window.
        let view = unsafe { handle.ns_view.cast::<NSView>().as_ref() };
        if let Some(window) = view.window() {
            window.setColorSpace(Some(&NSColorSpace::sRGBColorSpace()));
        }
    }
    #[cfg(not(target_os = "macos"))]
    let _ = window;
}

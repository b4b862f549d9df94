//! The name and the icon by which a desktop knows the window.

use winit::window::{Icon, Window, WindowAttributes};

pub fn attributes() -> WindowAttributes {
    let attributes = Window::default_attributes();
    // Sets X11's class as well as Wayland's app id. Both must be the name of the desktop entry.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "lifelens", "lifelens");
    attributes
}

/// The window's icon. It is not among the attributes, because winit would print each of its bytes in the debug log.
pub fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

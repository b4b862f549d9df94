//! Choosing a colour: by eye, by its hex code, from the picture, or from those that were used lately.

mod eyedropper;
mod hex_field;
mod hsv;
mod picker;

pub use picker::ColourPicker;

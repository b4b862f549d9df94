//! Fonts, colours and spacing.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, Stroke,
    TextStyle, Theme, vec2,
};

/// Behind the picture, seen only while the window is being resized.
pub const BACKDROP: [u8; 3] = [10, 12, 18];
pub const ACCENT: Color32 = Color32::from_rgb(94, 214, 200);
pub const GOOD: Color32 = Color32::from_rgb(126, 224, 140);
pub const CAUTION: Color32 = Color32::from_rgb(255, 196, 96);
pub const BAD: Color32 = Color32::from_rgb(255, 122, 122);
pub const WELL: Color32 = Color32::from_rgb(13, 15, 21);
const PANEL: Color32 = Color32::from_rgb(22, 25, 33);
const EDGE: Color32 = Color32::from_rgb(40, 45, 58);

pub fn install_style(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let ours: [(&str, &'static [u8]); 2] = [
        ("Phosphor", include_bytes!("../../assets/fonts/Phosphor.ttf")),
        ("Inter", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
    ];
    for (name, bytes) in ours {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.entry(FontFamily::Proportional).or_default().insert(0, name.to_owned());
    }
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Small, 11.0),
            (TextStyle::Heading, 16.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(8.0, 7.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 5.0;
        // Or a scroll bar would lie over the controls at a panel's edge, and take their clicks.
        style.spacing.scroll.floating_allocated_width = style.spacing.scroll.bar_width;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, Color32::from_rgb(28, 32, 42), WELL);
        (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) = (CAUTION, BAD, ACCENT);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(30, 98, 98), Stroke::new(1.0, Color32::from_rgb(214, 255, 248)));
        (visuals.window_stroke, visuals.slider_trailing_fill) = (Stroke::new(1.0, EDGE), true);
        visuals.weak_text_color = Some(Color32::from_rgb(138, 146, 164));
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, EDGE);
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, 200),
            (&mut widgets.inactive, Color32::from_rgb(41, 47, 61), 212),
            (&mut widgets.hovered, Color32::from_rgb(54, 62, 80), 240),
            (&mut widgets.active, Color32::from_rgb(64, 74, 96), 246),
            (&mut widgets.open, Color32::from_rgb(46, 53, 69), 232),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, CornerRadius::same(5));
            widget.fg_stroke.color = Color32::from_rgb(text - 4, text, text + 9);
        }
    });
}

pub fn bar() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(8, 5))
}

pub fn status_bar() -> Frame {
    Frame::NONE.fill(WELL).inner_margin(Margin::symmetric(12, 2))
}

pub fn side() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn tool_strip() -> Frame {
    Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(6, 8))
}

/// For what floats over the picture.
pub fn card() -> Frame {
    Frame::NONE
        .fill(PANEL.gamma_multiply(0.95))
        .stroke(Stroke::new(1.0, EDGE))
        .corner_radius(8)
        .inner_margin(Margin::symmetric(12, 6))
}

//! Fonts, colours and spacing.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, Stroke,
    TextStyle, Theme, Ui, Visuals, vec2,
};

/// The height of a bar's contents, in points.
pub const BAR_HEIGHT: f32 = 28.0;
/// The colour behind the picture, seen only while the window is being resized.
pub const BACKDROP: [u8; 3] = [10, 12, 18];
// These three are for marks on the picture, and for dark panels.
pub const ACCENT: Color32 = Color32::from_rgb(94, 214, 200);
pub const CAUTION: Color32 = Color32::from_rgb(255, 196, 96);
pub const BAD: Color32 = Color32::from_rgb(255, 122, 122);

/// The colours of the panels under one theme, dark or light.
struct PanelColours {
    panel: Color32,
    window: Color32,
    /// The background of fields and thumbnails.
    recess: Color32,
    edge: Color32,
    /// The fill of a widget at rest, hovered and pressed.
    widgets: [Color32; 3],
    /// Weak, normal and strong text.
    text: [Color32; 3],
    /// The fill and the text of what is selected.
    selection: [Color32; 2],
    accent: Color32,
    caution: Color32,
    bad: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: PanelColours = PanelColours {
    panel: rgb(0x161921),
    window: rgb(0x1c202a),
    recess: rgb(0x0d0f15),
    edge: rgb(0x282d3a),
    widgets: [rgb(0x292f3d), rgb(0x363e50), rgb(0x404a60)],
    text: [rgb(0x8a92a4), rgb(0xccd0d9), rgb(0xf0f4fc)],
    selection: [rgb(0x1e6262), rgb(0xd6fff8)],
    accent: ACCENT,
    caution: CAUTION,
    bad: BAD,
};

const LIGHT: PanelColours = PanelColours {
    panel: rgb(0xf1f3f6),
    window: rgb(0xfafbfd),
    recess: rgb(0xffffff),
    edge: rgb(0xd3d8e1),
    widgets: [rgb(0xdde2ea), rgb(0xccd3df), rgb(0xbdc6d5)],
    text: [rgb(0x5f687a), rgb(0x242a36), rgb(0x0b0e14)],
    selection: [rgb(0x9fe0d8), rgb(0x063c38)],
    accent: rgb(0x08776d),
    caution: rgb(0x9a5b00),
    bad: rgb(0xbf2a2a),
};

pub fn install_style(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let bundled: [(&str, &'static [u8]); 2] = [
        ("Phosphor", include_bytes!("../../assets/fonts/Phosphor.ttf")),
        ("Inter", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
    ];
    for (name, bytes) in bundled {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.entry(FontFamily::Proportional).or_default().insert(0, name.to_owned());
    }
    context.set_fonts(fonts);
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
        // Otherwise a scroll bar would lie over the controls at a panel's edge, and take their clicks.
        style.spacing.scroll.floating_allocated_width = style.spacing.scroll.bar_width;
        // The scroll bar shows at rest too, as a sign that there is more.
        style.spacing.scroll.dormant_handle_opacity = 0.35;
        style.interaction.selectable_labels = false;
    });
    for (theme, colours) in [(Theme::Dark, DARK), (Theme::Light, LIGHT)] {
        context.style_mut_of(theme, |style| colours.apply_to(&mut style.visuals));
    }
}

impl PanelColours {
    fn apply_to(&self, visuals: &mut Visuals) {
        let [resting, hovered, pressed] = self.widgets;
        let [weak, normal, strong] = self.text;
        let [selected_fill, selected_text] = self.selection;
        visuals.panel_fill = self.panel;
        visuals.window_fill = self.window;
        visuals.extreme_bg_color = self.recess;
        visuals.warn_fg_color = self.caution;
        visuals.error_fg_color = self.bad;
        visuals.hyperlink_color = self.accent;
        visuals.selection.bg_fill = selected_fill;
        visuals.selection.stroke = Stroke::new(1.0, selected_text);
        visuals.window_stroke = Stroke::new(1.0, self.edge);
        visuals.weak_text_color = Some(weak);
        visuals.slider_trailing_fill = true;
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = visuals.window_stroke;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, self.panel, normal),
            (&mut widgets.inactive, resting, normal),
            (&mut widgets.hovered, hovered, strong),
            (&mut widgets.active, pressed, strong),
            (&mut widgets.open, hovered, strong),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.corner_radius = CornerRadius::same(5);
            widget.fg_stroke.color = text;
        }
        // An empty check box or rail has nothing but its fill to be seen by.
        widgets.inactive.bg_fill = hovered;
    }
}

pub fn choose_theme(ui: &mut Ui, is_light: bool) {
    let theme = if is_light { Theme::Light } else { Theme::Dark };
    ui.ctx().set_theme(theme);
    ui.set_style(ui.ctx().style_of(theme));
}

/// The accent colour of the present theme. egui has no field for one, so it is kept as the colour of links.
pub fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

pub fn bar(visuals: &Visuals) -> Frame {
    Frame::NONE.fill(visuals.panel_fill).inner_margin(Margin::symmetric(8, 5))
}

pub fn status_bar(visuals: &Visuals) -> Frame {
    Frame::NONE.fill(visuals.extreme_bg_color).inner_margin(Margin::symmetric(12, 2))
}

pub fn tab_strip(visuals: &Visuals) -> Frame {
    Frame::NONE.fill(visuals.extreme_bg_color).inner_margin(Margin::symmetric(4, 2))
}

pub fn side(visuals: &Visuals) -> Frame {
    bar(visuals).inner_margin(Margin::symmetric(12, 8))
}

pub fn tool_strip(visuals: &Visuals) -> Frame {
    bar(visuals).inner_margin(Margin::symmetric(6, 8))
}

/// The frame of anything that floats over the picture.
pub fn card(visuals: &Visuals) -> Frame {
    bar(visuals).stroke(visuals.window_stroke).corner_radius(8).inner_margin(Margin::symmetric(12, 6))
}

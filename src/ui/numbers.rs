//! Number fields that read what people type, and leave the value alone if that is no number.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, Slider};

pub fn field<N: Numeric>(value: &mut N) -> DragValue<'_> {
    DragValue::new(value).custom_parser(parse::<N>).update_while_editing(false)
}

pub fn slider<N: Numeric>(value: &mut N, range: RangeInclusive<N>) -> Slider<'_> {
    Slider::new(value, range).custom_parser(parse::<N>).update_while_editing(false)
}

/// Reads a typed number. In a whole number a comma or a point groups thousands. In any other, either is the decimal
/// mark.
fn parse<N: Numeric>(text: &str) -> Option<f64> {
    let text = text.replace(char::is_whitespace, "").replace('−', "-");
    let text = text.trim_end_matches(['%', '°', '×']);
    let is_mark = |character: char| character == ',' || character == '.';
    let is_grouped = N::INTEGRAL && text.split(is_mark).skip(1).all(|group| group.len() == 3);
    let mark = if is_grouped { "" } else { "." };
    let number: f64 = text.replace(is_mark, mark).parse().ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn marks_mean_what_the_field_makes_likely() {
        for (text, number) in
            [("0,5", 0.5), ("0.5", 0.5), (" −1,25 ", -1.25), ("37,5 %", 37.5), ("1,000", 1.0)]
        {
            assert_eq!(parse::<f32>(text), Some(number), "{text}");
        }
        for text in ["1,024", "1.024", "1 024", "1024,0"] {
            assert_eq!(parse::<u32>(text), Some(1024.0), "{text}");
        }
        assert_eq!(["", "0x5", "1,2,3", "nan", "inf"].map(parse::<f32>), [None; 5]);
    }
}

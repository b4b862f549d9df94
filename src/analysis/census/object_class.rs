//! What the start of an apgcode says of its object.

/// The classes of object, the most sought after first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectClass {
    Growth,
    Spaceship,
    Oscillator,
    StillLife,
}

impl ObjectClass {
    pub fn of(apgcode: &str) -> Self {
        match apgcode.get(..2) {
            Some("xs") => Self::StillLife,
            Some("xp") => Self::Oscillator,
            Some("xq") => Self::Spaceship,
            _ => Self::Growth,
        }
    }
}

/// A few words for an object that has no name, such as "period 30 oscillator".
pub fn description(apgcode: &str) -> String {
    let prefix = apgcode.split('_').next().unwrap_or_default();
    let number = prefix.get(2..).unwrap_or_default();
    match ObjectClass::of(apgcode) {
        ObjectClass::Growth => format!("period {number} growth"),
        ObjectClass::Spaceship => format!("period {number} spaceship"),
        ObjectClass::Oscillator => format!("period {number} oscillator"),
        ObjectClass::StillLife => format!("{number}-cell still life"),
    }
}

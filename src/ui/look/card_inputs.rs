//! What the cards of the filters are given.

use super::colour::ColourPicker;
use crate::picture::Image;
use crate::ui::motion::MotionClock;
use crate::ui::requests::Requests;
use crate::workspace::KernelStatus;

/// What a card needs besides its stage.
pub struct CardInputs<'a> {
    pub photo: Option<&'a Image>,
    /// The histogram behind a tone curve.
    pub lightness: &'a [u32],
    pub kernels: &'a [KernelStatus],
    pub clock: MotionClock,
    pub picker: &'a mut ColourPicker,
    pub requests: &'a mut Requests,
}

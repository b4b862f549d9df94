//! Builds a plan from what each stage asks for, in as few passes as that allows.

use std::sync::Arc;

use super::native::blend;
use super::pitch::Pitch;
use super::plan::{Pass, PassHead, PassInput, PassPlan, PixelOperation};
use super::stages::warp::{Mapping, WarpMappings};
use crate::picture::{Colour, Image, Size};

/// What a stage may need to know of the picture.
#[derive(Clone, Default)]
pub struct PlanSetup {
    /// The size of the result.
    pub output: Size,
    /// Sizes are given as shares of this many pixels, so that an export looks like the window.
    pub unit: f32,
    /// The colour of empty space.
    pub background: Colour,
    /// The width of a cell in pixels. A photo has a size that stands in for it.
    pub cell_pixels: f32,
    /// Some of the colours that live cells have, the faintest among them.
    pub live_colours: Vec<Colour>,
    /// The colours of a newborn cell and of the oldest, where cells are coloured by age.
    pub age_colours: Option<[Colour; 2]>,
    /// What shows beside a shape. It is clear for a photo.
    pub backdrop: [f32; 4],
    /// What the air around a shape adds to the backdrop. It is nothing for a photo.
    pub haze: [f32; 4],
    /// The time on the look's clock.
    pub seconds: f64,
    /// The photo that is being filtered, or `None` for cells.
    pub photo: Option<Arc<Image>>,
}

/// A blurred picture, so many times smaller than the one that it was made from.
pub struct Blurred {
    pub picture: PassInput,
    pub factor: u32,
}

/// A bell with this variance in pixels, out to three deviations.
pub fn gaussian_weights(variance: f32) -> Vec<f32> {
    let reach = (3.0 * variance.sqrt()).ceil() as i32;
    (-reach..=reach).map(|n| (-((n * n) as f32) / (2.0 * variance)).exp()).collect()
}

/// Collects the work of the stages, in order, into a `PassPlan`.
///
/// It keeps track of the picture so far. The newest pass stays open, so that operations on single pixels join it,
/// and is closed when a stage needs its picture whole. After `coarsen` the picture is held small, and it returns to
/// full size before anything but a recolouring.
pub struct PassPlanner {
    pub setup: PlanSetup,
    /// For cells, the first warp reads a sheet that was made for it, and takes these mappings that were made with it.
    pub sheet_mappings: Option<WarpMappings>,
    /// The warps so far, which the pointer goes back through.
    pub warps: Vec<Mapping>,
    plan: PassPlan,
    /// The pass that may still take operations.
    open: Option<Pass>,
    /// The picture so far, unless a pass is open.
    closed: PassInput,
    /// The full size of the picture so far.
    size: Size,
    /// The picture so far has one pixel for each square of this pitch.
    coarseness: Pitch,
}

impl PassPlanner {
    /// Starts from `source`, which has this size.
    pub fn new(setup: PlanSetup, source: PassInput, size: Size) -> Self {
        let plan = PassPlan { is_translucent: setup.photo.is_some(), ..PassPlan::default() };
        Self {
            setup,
            sheet_mappings: None,
            warps: Vec::new(),
            plan,
            open: None,
            closed: source,
            size,
            coarseness: Pitch::whole(1),
        }
    }

    /// The full size of the picture so far.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Adds an operation that only recolours, and so can work on large pixels whole.
    pub fn recolour(&mut self, operation: PixelOperation) {
        self.open_pass().operations.push(operation);
    }

    /// Adds an operation that depends on where a pixel is.
    pub fn operate(&mut self, operation: PixelOperation) {
        self.restore_full_size();
        self.recolour(operation);
    }

    /// Adds an operation that reads a second picture.
    pub fn operate_with(&mut self, operation: PixelOperation, extra: PassInput) {
        self.restore_full_size();
        self.push_with_extra(operation, extra);
    }

    /// The picture so far, for a stage that reads more than one pixel of it.
    pub fn picture(&mut self) -> PassInput {
        self.restore_full_size();
        self.close_pass()
    }

    /// Opens a pass with this head, whose result becomes the picture so far.
    pub fn begin_pass(&mut self, head: PassHead, source: PassInput, size: Size) {
        self.close_pass();
        self.open = Some(Pass::new(head, source, size));
        self.size = size;
        self.coarseness = Pitch::whole(1);
    }

    /// Adds a pass whose result is read later, and leaves the picture so far as it is.
    pub fn add_side_pass(&mut self, head: PassHead, source: PassInput, size: Size) -> PassInput {
        self.plan.passes.push(Pass::new(head, source, size));
        PassInput::Pass(self.plan.passes.len() - 1)
    }

    /// Adds an operation, with any second picture that it reads, to the side pass that was added last.
    pub fn operate_on_side_pass(&mut self, operation: PixelOperation, extra: Option<PassInput>) {
        if let Some(pass) = self.plan.passes.last_mut() {
            pass.operations.push(PixelOperation { reads_extra: extra.is_some(), ..operation });
            pass.extra = extra;
        }
    }

    /// Leaves a share `mix` of the picture so far, and takes the rest from `before`.
    pub fn mix_with(&mut self, before: PassInput, mix: f32) {
        if mix < 1.0 {
            self.operate_with(blend::everywhere(1.0 - mix), before);
        }
    }

    /// Shows `before` in so many columns on the left.
    pub fn split_with(&mut self, before: PassInput, columns: f32) {
        self.operate_with(blend::on_the_left(columns), before);
    }

    /// From here on, each square of this pitch is one pixel.
    pub fn coarsen(&mut self, pitch: Pitch) {
        let source = self.picture();
        let coarse_size = self.size.map(|length| pitch.count_in(length));
        self.open = Some(Pass::new(PassHead::Shrink(pitch), source, coarse_size));
        self.coarseness = pitch;
    }

    /// Like `recolour`, for a head that keeps the size.
    pub fn recolour_by(&mut self, head: PassHead, mix: f32) {
        // Such a head reads half floats, so the sheet is first copied by a pass of its own.
        if self.is_untouched() {
            self.open_pass();
        }
        let source = self.close_pass();
        self.open = Some(Pass::new(head, source.clone(), self.coarse_size()));
        if mix < 1.0 {
            self.push_with_extra(blend::everywhere(1.0 - mix), source);
        }
    }

    /// The picture so far, shrunk by `factor` and then spread by the weights each way.
    pub fn blurred(&mut self, factor: u32, weights: &[f32]) -> Blurred {
        let size = self.size.map(|side| side.div_ceil(factor));
        let mut picture = self.picture();
        if factor > 1 {
            picture = self.add_side_pass(PassHead::Shrink(Pitch::whole(factor)), picture, size);
        }
        Blurred { picture: self.convolved(picture, size, weights), factor }
    }

    /// A picture of this size, spread by the weights each way.
    pub fn convolved(&mut self, mut picture: PassInput, size: Size, weights: &[f32]) -> PassInput {
        let total: f32 = weights.iter().sum();
        let weights: Vec<f32> = weights.iter().map(|weight| weight / total).collect();
        for is_down in [false, true] {
            picture =
                self.add_side_pass(PassHead::Convolve { weights: weights.clone(), is_down }, picture, size);
        }
        picture
    }

    /// The picture so far, blurred by a Gaussian with this deviation in pixels.
    pub fn gaussian(&mut self, deviation: f32) -> Blurred {
        let factor = (deviation / 2.0).floor().max(1.0);
        // Shrinking and stretching again have a variance of their own.
        let resizing_variance = if factor > 1.0 { 0.25 } else { 0.0 };
        let variance = ((deviation / factor).powi(2) - resizing_variance).max(0.01);
        self.blurred(factor as u32, &gaussian_weights(variance))
    }

    /// Adds an operation whose second picture is its own result of one step ago.
    pub fn feed_back(&mut self, operation: PixelOperation) {
        self.operate_with(operation, PassInput::Echo(self.plan.echoes.len()));
        self.close_pass();
        self.plan.echoes.push(self.plan.passes.len() - 1);
    }

    /// Ends the plan with a pass that can write the frame. The plan has no pass at all if the sheet is the result.
    pub fn finish(mut self) -> PassPlan {
        self.restore_full_size();
        if !self.is_untouched() {
            self.open_pass();
            self.close_pass();
        }
        self.plan
    }

    fn push_with_extra(&mut self, operation: PixelOperation, extra: PassInput) {
        // A pass has only one second picture.
        if self.open_pass().extra.is_some() {
            self.close_pass();
        }
        let pass = self.open_pass();
        pass.extra = Some(extra);
        pass.operations.push(PixelOperation { reads_extra: true, ..operation });
    }

    fn coarse_size(&self) -> Size {
        self.size.map(|side| self.coarseness.count_in(side))
    }

    /// Brings a picture of large pixels back to full size.
    fn restore_full_size(&mut self) {
        if self.coarseness.is_coarse() {
            let source = self.close_pass();
            self.begin_pass(PassHead::Repeat(self.coarseness), source, self.size);
        }
    }

    fn is_untouched(&self) -> bool {
        self.open.is_none() && matches!(self.closed, PassInput::Sheet)
    }

    /// The pass that takes the next operation. If there is none, one is opened that copies the picture so far.
    fn open_pass(&mut self) -> &mut Pass {
        if self.open.as_ref().is_some_and(|pass| !pass.takes_operations()) {
            self.close_pass();
        }
        let size = self.coarse_size();
        self.open
            .get_or_insert_with(|| Pass::new(PassHead::Repeat(Pitch::whole(1)), self.closed.clone(), size))
    }

    /// Moves the open pass into the plan, and returns the picture so far.
    fn close_pass(&mut self) -> PassInput {
        if let Some(pass) = self.open.take() {
            self.closed = PassInput::Pass(self.plan.passes.len());
            self.plan.passes.push(pass);
        }
        self.closed.clone()
    }
}

//! The pictures between passes, on the host or on a device. They are kept from frame to frame and used again.

use anyhow::Result;

use super::plan::{Pass, PassInput, PassPlan};
use crate::picture::Size;

/// One pass with its pictures.
pub struct PassWork<'a, S> {
    /// The pass's place in the plan.
    pub number: usize,
    pub pass: &'a Pass,
    /// `None` if the pass reads the sheet or a photo.
    pub source: Option<&'a S>,
    /// `None` if the pass has no second picture, or that is the sheet, or an echo of which there is none yet.
    pub extra: Option<&'a S>,
    /// `None` for the last pass, which writes the frame.
    pub target: Option<&'a mut S>,
}

impl<S> PassWork<'_, S> {
    /// Whether there is a second picture to read. Before the first step there is no echo.
    pub fn has_extra(&self) -> bool {
        self.extra.is_some() || matches!(self.pass.extra, Some(PassInput::Sheet))
    }
}

/// A pool of pictures of type `S`, and the order in which a plan's passes use them.
///
/// `run` lends each pass its pictures. One returns to the pool as soon as no later pass reads it, unless it is an
/// echo. Echoes are held twice, so that one step can be drawn any number of times from the step before.
pub struct Surfaces<S> {
    spare: Vec<(Size, S)>,
    /// The echoes of the step before, which passes read.
    old_echoes: Vec<(Size, S)>,
    /// The echoes that the last run made, which become the old ones at the next step.
    new_echoes: Vec<(Size, S)>,
}

impl<S> Default for Surfaces<S> {
    fn default() -> Self {
        Self { spare: Vec::new(), old_echoes: Vec::new(), new_echoes: Vec::new() }
    }
}

impl<S> Surfaces<S> {
    pub fn forget_echoes(&mut self) {
        self.spare.append(&mut self.old_echoes);
        self.spare.append(&mut self.new_echoes);
    }

    /// Calls `work` for each pass, and `make` when no spare picture has the right size. Unless the run `has_frame`,
    /// it stops after the last echo.
    pub fn run(
        &mut self,
        plan: &PassPlan,
        stepped: bool,
        has_frame: bool,
        mut make: impl FnMut(Size) -> Result<S>,
        mut work: impl FnMut(PassWork<'_, S>) -> Result<()>,
    ) -> Result<()> {
        if plan.passes.is_empty() && !has_frame {
            return Ok(());
        }
        if stepped {
            std::mem::swap(&mut self.old_echoes, &mut self.new_echoes);
        }
        self.spare.append(&mut self.new_echoes);
        self.spare.retain(|(size, _)| plan.passes.iter().any(|pass| pass.size == *size));
        let count = if has_frame { plan.passes.len() } else { plan.echoes.last().map_or(0, |last| last + 1) };
        let mut made: Vec<Option<(Size, S)>> = Vec::new();
        for (number, pass) in plan.passes[..count].iter().enumerate() {
            let is_last = number + 1 == plan.passes.len();
            let mut target = if is_last {
                None
            } else if let Some(place) = self.spare.iter().position(|(size, _)| *size == pass.size) {
                Some(self.spare.swap_remove(place))
            } else {
                Some((pass.size, make(pass.size)?))
            };
            let find = |input: &PassInput| match *input {
                PassInput::Pass(number) => made[number].as_ref().map(|(_, surface)| surface),
                PassInput::Echo(place) => {
                    let (size, echo) = self.old_echoes.get(place)?;
                    (*size == pass.size).then_some(echo)
                }
                PassInput::Sheet | PassInput::Photo(_) => None,
            };
            let source = find(&pass.source);
            let extra = pass.extra.as_ref().and_then(find);
            work(PassWork {
                number,
                pass,
                source,
                extra,
                target: target.as_mut().map(|(_, surface)| surface),
            })?;
            made.push(target);
            let later_passes = &plan.passes[number + 1..];
            for (earlier, slot) in made.iter_mut().enumerate() {
                let is_needed =
                    plan.echoes.contains(&earlier) || later_passes.iter().any(|later| later.reads(earlier));
                if is_needed {
                    continue;
                }
                if let Some(surface) = slot.take() {
                    self.spare.push(surface);
                }
            }
        }
        for &number in &plan.echoes {
            if let Some(echo) = made[number].take() {
                self.new_echoes.push(echo);
            }
        }
        self.spare.extend(made.into_iter().flatten());
        Ok(())
    }
}

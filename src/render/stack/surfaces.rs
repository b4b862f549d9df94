//! The pictures between passes, on the host or on a device. They are kept from frame to frame and used again.

use anyhow::Result;

use super::plan::{Input, Pass, Plan};
use crate::picture::Size;

/// One pass with its pictures. `None` is a source that is no surface, or a target that is the frame.
pub struct Work<'a, S> {
    pub number: usize,
    pub pass: &'a Pass,
    pub source: Option<&'a S>,
    pub extra: Option<&'a S>,
    pub target: Option<&'a mut S>,
}

impl<S> Work<'_, S> {
    /// Not so for an echo that there is none of yet.
    pub fn has_extra(&self) -> bool {
        self.extra.is_some() || matches!(self.pass.extra, Some(Input::Sheet))
    }
}

pub struct Surfaces<S> {
    spare: Vec<(Size, S)>,
    /// Of the step before, and of this one.
    echoes: [Vec<(Size, S)>; 2],
}

impl<S> Default for Surfaces<S> {
    fn default() -> Self {
        Self { spare: Vec::new(), echoes: Default::default() }
    }
}

impl<S> Surfaces<S> {
    pub fn forget_echoes(&mut self) {
        self.echoes.iter_mut().for_each(|echoes| self.spare.append(echoes));
    }

    /// Unless it `has_frame`, this stops after the last echo.
    pub fn run(
        &mut self,
        plan: &Plan,
        stepped: bool,
        has_frame: bool,
        mut make: impl FnMut(Size) -> Result<S>,
        mut work: impl FnMut(Work<'_, S>) -> Result<()>,
    ) -> Result<()> {
        if plan.passes.is_empty() && !has_frame {
            return Ok(());
        }
        if stepped {
            self.echoes.swap(0, 1);
        }
        self.spare.append(&mut self.echoes[1]);
        self.spare.retain(|(size, _)| plan.passes.iter().any(|pass| pass.size == *size));
        let count = if has_frame { plan.passes.len() } else { plan.echoes.last().map_or(0, |last| last + 1) };
        let mut made: Vec<Option<(Size, S)>> = Vec::new();
        for (number, pass) in plan.passes[..count].iter().enumerate() {
            let mut target = match self.spare.iter().position(|(size, _)| *size == pass.size) {
                _ if number + 1 == plan.passes.len() => None,
                Some(place) => Some(self.spare.swap_remove(place)),
                None => Some((pass.size, make(pass.size)?)),
            };
            let find = |input: &Input| match *input {
                Input::Pass(number) => made[number].as_ref().map(|(_, surface)| surface),
                Input::Echo(place) => {
                    self.echoes[0].get(place).filter(|echo| echo.0 == pass.size).map(|echo| &echo.1)
                }
                Input::Sheet | Input::Photo(_) => None,
            };
            let (source, extra) = (find(&pass.source), pass.extra.as_ref().and_then(find));
            work(Work { number, pass, source, extra, target: target.as_mut().map(|(_, surface)| surface) })?;
            made.push(target);
            for (earlier, surface) in made.iter_mut().enumerate() {
                if !plan.echoes.contains(&earlier)
                    && !plan.passes[number + 1..].iter().any(|later| later.reads(earlier))
                {
                    self.spare.extend(surface.take());
                }
            }
        }
        self.echoes[1].extend(plan.echoes.iter().filter_map(|&number| made[number].take()));
        self.spare.extend(made.into_iter().flatten());
        Ok(())
    }
}

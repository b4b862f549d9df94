//! The grids of all planes, and the host's side of `kernels/planes.cl`.

use crate::cl::{Argument, Buffer, Compute, Kernel, LocalBytes, ProgramSource};
use crate::engine::opencl::chunks::{CHUNK, CHUNKS_SOURCE};
use crate::engine::opencl::grid::{ChunkBuffer, Grid};
use crate::engine::opencl::grid_window::MovableCells;
use crate::engine::{Error, Result};
use crate::life::{Fading, Rect, Rule, State, Topology};
use crate::picture::{Blocks, pixel_count};

const MOST_PLANES: usize = 1 + State::BITS as usize;

/// The source of a kernel file for bit planes, with the files that it follows.
pub fn source(file: &'static str) -> ProgramSource {
    ProgramSource::new(&[CHUNKS_SOURCE, include_str!("../../../kernels/states.cl"), file])
        .define("MOST_PLANES", MOST_PLANES)
}

/// All bit planes of a universe on the device, as one `Grid` each. They always cover the same area.
///
/// What treats the planes alike, such as an edit, goes to the grids one by one. This type does what needs them
/// together: stepping, joining the edges, and surveying cells that fade.
pub struct PlaneStack {
    compute: Compute,
    topology: Topology,
    /// The planes of a `StateTile`: the cells that are not dead, and then each bit of their ages.
    pub grids: Vec<Grid>,
    /// The planes' worth of memory that stepping takes.
    copies: usize,
    /// This kernel and the next are compiled when first needed, which under the plain rules is never.
    join_edges: Option<Kernel>,
    survey: Option<Kernel>,
    /// The planes that neighbours see, for the kernels that count a long range.
    seen: ChunkBuffer,
    coverage: Buffer<u8>,
}

/// How `PlaneStack::step` launches a step kernel.
pub struct StepLaunch<'a> {
    pub items: [usize; 2],
    pub group: [usize; 2],
    /// For a step kernel that takes the seen planes: the kernel that writes them, and how many there are. With 0, the
    /// first stored plane is the seen one.
    pub find_seen: Option<(&'a mut Kernel, usize)>,
}

impl StepLaunch<'_> {
    /// So many work-items in one dimension, for a kernel whose work-items share nothing.
    pub fn in_line(kernel: &Kernel, items: usize) -> Self {
        Self { items: [items, 1], group: [kernel.largest_group.min(64), 1], find_seen: None }
    }
}

/// The planes to read and the planes to write, each padded to `MOST_PLANES` with the last.
fn buffers(grids: &mut [Grid]) -> Result<[Vec<&dyn Argument>; 2]> {
    let pairs: Vec<(&ChunkBuffer, &ChunkBuffer)> =
        grids.iter_mut().map(Grid::before_pass).collect::<Result<_>>()?;
    let padded = (0..MOST_PLANES).map(|plane| pairs[plane.min(pairs.len() - 1)]);
    let (sources, targets) =
        padded.map(|(source, target)| (source as &dyn Argument, target as &dyn Argument)).unzip();
    Ok([sources, targets])
}

/// The kernel in `kept`, which is compiled first if it is not there yet.
fn kept_kernel<'a>(compute: &Compute, kept: &'a mut Option<Kernel>, name: &str) -> Result<&'a mut Kernel> {
    match kept {
        Some(kernel) => Ok(kernel),
        None => {
            let program = compute.program(&source(include_str!("../../../kernels/planes.cl")))?;
            Ok(kept.insert(Kernel::new(compute, &program, name)?))
        }
    }
}

fn check_room(compute: &Compute, area: Rect, copies: usize) -> Result<()> {
    let needed = area.area() / 8.0 * copies as f64;
    let available = super::usable_bytes(compute.device);
    if needed > available { Err(Error::NoRoom { place: "device", needed, available }) } else { Ok(()) }
}

impl PlaneStack {
    /// Empty planes over `area`. Unless the rule is plain, that is in whole chunks, so the grids keep no margins of
    /// their own.
    pub fn new(compute: &Compute, rule: &Rule, area: Rect) -> Result<Self> {
        let planes = 1 + rule.transition.age_bits();
        let is_plain = rule.plain().is_some();
        let copies = 2 * planes + usize::from(!is_plain);
        check_room(compute, area, copies)?;
        let grid = |_| Grid::new(compute, area, is_plain && rule.topology.is_walled());
        Ok(Self {
            compute: compute.clone(),
            topology: rule.topology,
            grids: (0..planes).map(grid).collect::<Result<_>>()?,
            copies,
            join_edges: None,
            survey: None,
            seen: Buffer::new(compute, 0)?,
            coverage: Buffer::new(compute, 0)?,
        })
    }

    /// Whether the sum of the top-left cell's coordinates is odd, counted from the grid's corner.
    pub fn parity(&self) -> u32 {
        let area = self.area();
        let extent = self.topology.extent();
        ((area.left ^ area.top ^ extent.left ^ extent.top) & 1) as u32
    }

    pub fn shape(&self) -> [i32; 4] {
        self.grids[0].shape()
    }

    /// The edges of the part of the planes where cells can be.
    fn inside(&self) -> [i32; 4] {
        let area = self.area();
        let inside =
            area.intersection(self.topology.extent()).unwrap_or(area).translated(-area.left, -area.top);
        [inside.left, inside.top, inside.right, inside.bottom].map(|edge| edge as i32)
    }

    /// Fills the margins with the cells that are seen up to `reach` past each edge. They pass through the spare
    /// planes, so that no word is read while it is written.
    pub fn join_edges(&mut self, reach: i32) -> Result<()> {
        let planes = self.grids.len() as u32;
        let shape = self.shape();
        let inside = self.inside();
        let left_chunks = (inside[0] as u32).div_ceil(CHUNK as u32) as i32;
        let sides = [left_chunks, left_chunks.max(inside[2] / CHUNK as i32)];
        let height = shape[1] as usize;
        let columns = shape[2] as usize;
        let rows = (inside[3] - inside[1]) as usize;
        let margin_columns = (shape[2] - sides[1] + left_chunks) as usize;
        let kernel = kept_kernel(&self.compute, &mut self.join_edges, "join_edges")?;
        let items = 4 * ((height - rows) * columns + rows * margin_columns);
        let group = kernel.largest_group.min(64);
        let [first, second] = self.topology.seams();
        let seams = [first.twisted.into(), first.shift as i32, second.twisted.into(), second.shift as i32];
        let is_sphere = u32::from(matches!(self.topology, Topology::Sphere { .. }));
        let [cells, spares] = buffers(&mut self.grids)?;
        for (from, to, reach) in [(&cells, &spares, reach), (&spares, &cells, 0)] {
            let rest: [&dyn Argument; _] = [&planes, &shape, &inside, &sides, &reach, &seams, &is_sphere];
            kernel.launch([items, 1], [group, 1], &[&from[..], to, &rest].concat())?;
        }
        Ok(())
    }

    /// Runs a step kernel, and makes what it wrote the current cells.
    ///
    /// The kernel takes both sets of planes, their shape and inside, the seen planes if the launch finds them, and
    /// then arguments of its own. It is launched once for each list of those in `arguments_by_launch`.
    pub fn step(
        &mut self,
        kernel: &mut Kernel,
        StepLaunch { items, group, find_seen }: StepLaunch,
        arguments_by_launch: &[&[&dyn Argument]],
    ) -> Result<()> {
        let shape = self.shape();
        let inside = self.inside();
        let [sources, targets] = buffers(&mut self.grids)?;
        let mut arguments = [&sources[..], &targets, &[&shape, &inside]].concat();
        match find_seen {
            Some((_, 0)) => arguments.push(sources[0]),
            Some((find, seen)) => {
                self.seen.reserve(seen * shape[1] as usize * shape[2] as usize)?;
                find.cover(
                    [shape[2] as u32, shape[1] as u32],
                    &[&sources[..], &[&shape, &self.seen]].concat(),
                )?;
                arguments.push(&self.seen);
            }
            None => {}
        }
        for own in arguments_by_launch {
            kernel.launch(items, group, &[&arguments[..], own].concat())?;
        }
        for grid in &mut self.grids {
            grid.swap();
        }
        Ok(())
    }

    pub fn survey(&mut self, blocks: Blocks, fading: Fading) -> Result<&Buffer<u8>> {
        if self.grids.len() == 1 {
            return self.grids[0].survey(blocks);
        }
        self.coverage.reserve(pixel_count(blocks.size))?;
        let planes = self.grids.len() as u32;
        let shape = self.shape();
        let area = self.area();
        let full = fading.full;
        let kernel = kept_kernel(&self.compute, &mut self.survey, "survey_fading")?;
        let group = 1 << kernel.largest_group.min(128).ilog2();
        let sharers = group.min(1 << blocks.level.saturating_sub(3).min(16));
        let corner = [blocks.span(0).0 - area.left, blocks.span(1).0 - area.top];
        let sums = LocalBytes(8 * group);
        let [cells, _] = buffers(&mut self.grids)?;
        let rest: [&dyn Argument; _] = [
            &planes,
            &shape,
            &corner,
            &blocks.level,
            &blocks.size,
            &full,
            &fading.ages,
            &self.coverage,
            &sums,
        ];
        let items = [blocks.size[0] as usize, blocks.size[1] as usize * sharers];
        kernel.launch(items, [group / sharers, sharers], &[&cells[..], &rest].concat())?;
        Ok(&self.coverage)
    }
}

impl MovableCells for PlaneStack {
    fn area(&self) -> Rect {
        self.grids[0].area()
    }

    fn live_bounds(&mut self) -> Result<Option<Rect>> {
        self.grids[0].live_bounds()
    }

    /// If one plane cannot be moved, those that were are moved back.
    fn relocate(&mut self, area: Rect) -> Result<()> {
        check_room(&self.compute, area, self.copies)?;
        let old = self.area();
        for plane in 0..self.grids.len() {
            if let Err(error) = self.grids[plane].relocate(area) {
                for moved in &mut self.grids[..plane] {
                    moved.relocate(old)?;
                }
                return Err(error);
            }
        }
        Ok(())
    }
}

//! The grids of all planes, and the host's side of `kernels/planes.cl`.

use crate::cl::{Argument, Buffer, Compute, Kernel, LocalBytes, ProgramSource};
use crate::engine::opencl::chunks::{CHUNK, CHUNKS_SOURCE};
use crate::engine::opencl::grid::{ChunkBuffer, Grid};
use crate::engine::opencl::window::Movable;
use crate::engine::{Error, Result};
use crate::life::{Rect, Rule, State, Topology};
use crate::picture::{Blocks, pixel_count};

const MOST_PLANES: usize = 1 + State::BITS as usize;

/// The kernel file, after those that it follows.
pub fn source(file: &'static str) -> ProgramSource {
    ProgramSource::new(&[CHUNKS_SOURCE, include_str!("../../../../kernels/states.cl"), file])
        .define("MOST_PLANES", MOST_PLANES)
}

pub struct Stack {
    compute: Compute,
    topology: Topology,
    /// The cells that are not dead, and then each bit of their ages.
    pub grids: Vec<Grid>,
    join_edges: Kernel,
    find_live: Kernel,
    survey: Kernel,
    live: ChunkBuffer,
    coverage: Buffer<u8>,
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

/// Room for every plane twice, and for the live cells.
fn check_room(compute: &Compute, area: Rect, planes: usize) -> Result<()> {
    let (needed, available) =
        (area.area() / 8.0 * (2 * planes + 1) as f64, 0.9 * compute.device.memory_bytes as f64);
    if needed > available { Err(Error::NoRoom { place: "device", needed, available }) } else { Ok(()) }
}

impl Stack {
    /// `area` is in whole chunks, so the grids keep no margins of their own.
    pub fn new(compute: &Compute, rule: Rule, area: Rect) -> Result<Self> {
        let planes = 1 + rule.transition.age_bits();
        check_room(compute, area, planes)?;
        let program = compute.program(&source(include_str!("../../../../kernels/planes.cl")))?;
        Ok(Self {
            compute: compute.clone(),
            topology: rule.topology,
            grids: (0..planes).map(|_| Grid::new(compute, area, false)).collect::<Result<_>>()?,
            join_edges: Kernel::new(compute, &program, "join_edges")?,
            find_live: Kernel::new(compute, &program, "find_live")?,
            survey: Kernel::new(compute, &program, "survey_fading")?,
            live: Buffer::new(compute, 0)?,
            coverage: Buffer::new(compute, 0)?,
        })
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

    /// Fills the margins. They pass through the spare planes, so that no word is read while it is written.
    pub fn join_edges(&mut self, reach: i32) -> Result<()> {
        let (planes, shape, inside) = (self.grids.len() as u32, self.shape(), self.inside());
        let before = (inside[0] as u32).div_ceil(CHUNK as u32) as i32;
        let sides = [before, before.max(inside[2] / CHUNK as i32)];
        let [height, columns, rows, side_columns] =
            [shape[1], shape[2], inside[3] - inside[1], shape[2] - sides[1] + before]
                .map(|count| count as usize);
        let (items, group) =
            (4 * ((height - rows) * columns + rows * side_columns), self.join_edges.largest_group.min(64));
        let [first, second] = self.topology.seams();
        let seams = [first.twisted.into(), first.shift as i32, second.twisted.into(), second.shift as i32];
        let is_sphere = u32::from(matches!(self.topology, Topology::Sphere { .. }));
        let [cells, spares] = buffers(&mut self.grids)?;
        for (from, to, reach) in [(&cells, &spares, reach), (&spares, &cells, 0)] {
            let rest: [&dyn Argument; _] = [&planes, &shape, &inside, &sides, &reach, &seams, &is_sphere];
            self.join_edges.launch([items, 1], [group, 1], &[&from[..], to, &rest].concat())?;
        }
        Ok(())
    }

    /// Launches a step kernel and makes what it wrote the current cells. It takes both sets of planes, their
    /// shape and inside, the live cells if it `wants_live`, and `rest`.
    pub fn step(
        &mut self,
        kernel: &mut Kernel,
        [items, group]: [[usize; 2]; 2],
        wants_live: bool,
        rest: &[&dyn Argument],
    ) -> Result<()> {
        let (planes, shape, inside) = (self.grids.len() as u32, self.shape(), self.inside());
        let [sources, targets] = buffers(&mut self.grids)?;
        let mut arguments = [&sources[..], &targets, &[&shape, &inside]].concat();
        if wants_live && planes == 1 {
            arguments.push(sources[0]);
        } else if wants_live {
            self.live.reserve(shape[1] as usize * shape[2] as usize)?;
            let arguments_of_find = [&sources[..], &[&planes, &shape, &self.live]].concat();
            self.find_live.cover([shape[2] as u32, shape[1] as u32], &arguments_of_find)?;
            arguments.push(&self.live);
        }
        kernel.launch(items, group, &[&arguments, rest].concat())?;
        self.grids.iter_mut().for_each(Grid::swap);
        Ok(())
    }

    pub fn survey(&mut self, blocks: Blocks, states: u16) -> Result<&Buffer<u8>> {
        self.coverage.reserve(pixel_count(blocks.size))?;
        let (planes, shape, area, full) =
            (self.grids.len() as u32, self.shape(), self.area(), u32::from(states - 1));
        let group = 1 << self.survey.largest_group.min(128).ilog2();
        let sharers = group.min(1 << blocks.level.saturating_sub(3).min(16));
        let (corner, sums) =
            ([blocks.span(0).0 - area.left, blocks.span(1).0 - area.top], LocalBytes(8 * group));
        let [cells, _] = buffers(&mut self.grids)?;
        let rest: [&dyn Argument; _] =
            [&planes, &shape, &corner, &blocks.level, &blocks.size, &full, &self.coverage, &sums];
        let items = [blocks.size[0] as usize, blocks.size[1] as usize * sharers];
        self.survey.launch(items, [group / sharers, sharers], &[&cells[..], &rest].concat())?;
        Ok(&self.coverage)
    }
}

impl Movable for Stack {
    fn area(&self) -> Rect {
        self.grids[0].area()
    }

    fn live_bounds(&mut self) -> Result<Option<Rect>> {
        self.grids[0].live_bounds()
    }

    /// On failure the planes stay where they were.
    fn relocate(&mut self, area: Rect) -> Result<()> {
        check_room(&self.compute, area, self.grids.len())?;
        let old = self.area();
        for failed in 0..self.grids.len() {
            if let Err(error) = self.grids[failed].relocate(area) {
                self.grids[..failed].iter_mut().try_for_each(|grid| grid.relocate(old))?;
                return Err(error);
            }
        }
        Ok(())
    }
}

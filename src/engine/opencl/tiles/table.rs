//! The tiles in device memory, and the host's side of `kernels/tiles.cl`.

use bytemuck::{Pod, Zeroable};

use crate::cl::{Argument, Buffer, Compute, Kernel, Program};
use crate::engine::opencl::{groups_too_small, plane_stack, usable_bytes};
use crate::engine::{Error, Result};
use crate::life::Tile;

pub const SOURCE: &str = include_str!("../../../../kernels/tiles.cl");
/// The work-items that share a tile.
pub const TEAM: usize = 32;
/// The slots of the hash table for each tile that there is room for. A step may wake eight new tiles for each, and
/// the table is kept below three quarters full.
const SLOTS_PER_TILE: usize = 16;

/// The table's counters. The layout is that of `Counts` in `kernels/tiles.cl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Counts {
    /// The slots of the hash table that are in use.
    keys: u32,
    /// The tiles that have cells, with tile 0, which is always empty.
    pub tiles: u32,
    /// How many tiles are awake for even passes, and for odd ones.
    awake: [u32; 2],
    stepped: u32,
    /// The passes that have been completed since the table was last rebuilt.
    pub committed: u32,
}

impl Counts {
    pub fn awake(&self) -> usize {
        self.awake[self.committed as usize % 2] as usize
    }
}

/// The buffers that grow with the number of tiles. In each pair the first is in use. The second is a spare, which
/// holds a step's results, or the old tiles during a rebuild.
struct TileBuffers {
    capacity: usize,
    slots: Buffer<[u32; 3]>,
    awake: Buffer<u32>,
    keys: [Buffer<u32>; 2],
    cells: [Buffer<Tile>; 2],
}

impl TileBuffers {
    fn new(compute: &Compute, capacity: usize, planes: usize) -> Result<Self> {
        let device = compute.device;
        let slots = SLOTS_PER_TILE * capacity;
        let needed = capacity as f64 * (2 * planes * size_of::<Tile>() + 20 * SLOTS_PER_TILE) as f64;
        let available = usable_bytes(device).min(2.0 * device.limits.buffer_bytes as f64);
        if needed > available {
            return Err(Error::NoRoom { place: "device", needed, available });
        }
        Ok(Self {
            capacity,
            slots: Buffer::new(compute, slots)?,
            awake: Buffer::new(compute, 2 * slots)?,
            keys: [Buffer::new(compute, capacity)?, Buffer::new(compute, capacity)?],
            cells: [Buffer::new(compute, capacity * planes)?, Buffer::new(compute, capacity * planes)?],
        })
    }
}

/// The tiles of one universe in device memory, with the hash table that finds them and the list of those awake.
///
/// Kernels add tiles but never remove one. So the table fills up, and `rebuild` then copies the tiles that still
/// have cells. The host's copy of the counts is stale from the launch of such a kernel until the next `refresh`.
pub struct TileTable {
    compute: Compute,
    program: Program,
    pub planes: usize,
    /// The width and height in cells, and whether each pair of edges is a wall.
    grid: [i32; 4],
    buffers: TileBuffers,
    on_device: Buffer<Counts>,
    /// The counts as of the last `refresh`.
    pub counts: Counts,
}

impl TileTable {
    const MIN_CAPACITY: usize = 256;

    pub fn new(compute: &Compute, planes: usize, grid: [i32; 4]) -> Result<Self> {
        let program = compute.program(&plane_stack::source(SOURCE))?;
        let mut table = Self {
            compute: compute.clone(),
            program,
            planes,
            grid,
            buffers: TileBuffers::new(compute, Self::MIN_CAPACITY, planes)?,
            on_device: Buffer::new(compute, 1)?,
            counts: Counts { tiles: 1, ..Counts::zeroed() },
        };
        table.rebuild()?;
        Ok(table)
    }

    pub fn len(&self) -> usize {
        self.counts.tiles as usize - 1
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Ok(Kernel::new(&self.compute, &self.program, name)?)
    }

    /// Launches a kernel that takes the table and then `rest`.
    pub fn launch(&self, kernel: &mut Kernel, items: usize, rest: &[&dyn Argument]) -> Result<()> {
        if kernel.largest_group < TEAM {
            return Err(groups_too_small());
        }
        let TileBuffers { capacity, slots, awake, keys, cells } = &self.buffers;
        let slot_count = (SLOTS_PER_TILE * capacity) as u32;
        let planes = self.planes as u32;
        let table: [&dyn Argument; _] =
            [slots, &slot_count, awake, &self.on_device, &keys[0], &cells[0], &planes, &self.grid];
        Ok(kernel.launch([items, 1], [TEAM, 1], &[&table, rest].concat())?)
    }

    pub fn run(&self, name: &str, items: usize, rest: &[&dyn Argument]) -> Result<()> {
        self.launch(&mut self.kernel(name)?, items, rest)
    }

    /// Waits for the device, and fetches the counts.
    pub fn refresh(&mut self) -> Result<()> {
        self.counts = self.on_device.read(1)?[0];
        Ok(())
    }

    /// Each tile's number and key.
    pub fn keys(&self) -> Result<impl Iterator<Item = (u32, u32)> + use<>> {
        Ok((1..).zip(self.buffers.keys[0].read_from(1, self.len())?))
    }

    pub fn make_room_for(&mut self, tiles: usize) -> Result<()> {
        let Counts { keys, tiles: held, .. } = self.counts;
        let capacity = self.buffers.capacity;
        let fits =
            held as usize + tiles <= capacity && keys as usize + tiles <= SLOTS_PER_TILE * capacity / 4 * 3;
        if fits {
            return Ok(());
        }
        match self.len() + tiles {
            0 => self.compact(),
            needed => self.resize(needed),
        }
    }

    /// Drops the empty tiles and wakes all others. It leaves room for a step.
    pub fn rebuild(&mut self) -> Result<()> {
        self.compact()?;
        // Without some to spare, gliders would soon fill it with the tiles that they leave behind.
        let needed = self.len() + self.counts.awake() + 1;
        if 5 * needed > 4 * self.buffers.capacity
            || 8 * needed.max(Self::MIN_CAPACITY) < self.buffers.capacity
        {
            self.resize(needed)?;
        }
        Ok(())
    }

    /// Rebuilds the table within the buffers that it has.
    fn compact(&mut self) -> Result<()> {
        self.buffers.keys.reverse();
        self.buffers.cells.reverse();
        self.take_over(&self.buffers.keys[1], &self.buffers.cells[1])?;
        self.refresh()
    }

    /// Rebuilds the table in new buffers, with room for so many tiles and half as many again.
    fn resize(&mut self, tiles: usize) -> Result<()> {
        let buffers = TileBuffers::new(&self.compute, Self::MIN_CAPACITY + 3 * tiles / 2, self.planes)?;
        let old = std::mem::replace(&mut self.buffers, buffers);
        self.take_over(&old.keys[0], &old.cells[0])?;
        self.refresh()
    }

    /// Empties the table, and fills it with those of the old tiles that have cells.
    fn take_over(&self, old_keys: &Buffer<u32>, old_cells: &Buffer<Tile>) -> Result<()> {
        self.run("reset", SLOTS_PER_TILE * self.buffers.capacity, &[&self.buffers.cells[1]])?;
        self.run("move_tiles", TEAM * self.len(), &[old_keys, old_cells])
    }

    /// Queues one pass, which does nothing if the table is full or an earlier one did nothing.
    pub fn step(
        &self,
        [kernel, commit]: [&mut Kernel; 2],
        pass: u32,
        tiles_per_launch: usize,
        rest: &[&dyn Argument],
    ) -> Result<()> {
        let TileBuffers { capacity, keys: [_, disturbed], cells: [_, results], .. } = &self.buffers;
        // Each team takes one tile after another, as only the device knows how many there are.
        let items = TEAM * (32 * self.compute.device.compute_units as usize).min(*capacity);
        for first in (0..*capacity).step_by(tiles_per_launch) {
            let part = [first as u32, (first + tiles_per_launch).min(*capacity) as u32];
            let capacity = *capacity as u32;
            let shared: [&dyn Argument; _] = [results, disturbed, &pass, &capacity, &part];
            self.launch(kernel, items, &[&shared, rest].concat())?;
        }
        self.launch(commit, items, &[results, disturbed, &pass])
    }
}

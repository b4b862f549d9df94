//! The settler on a device. `engine::settler` describes the method.

use super::{KernelDialect, gates, specialise, usable_bytes};
use crate::cl::{Buffer, Compute, Device, Kernel, ProgramSource};
use crate::engine::Result;
use crate::engine::compile::circuit::Circuit;
use crate::engine::compile::{self, CompiledStep, life_like};
use crate::engine::settler::{self, BOARD_SIDE, Ending, Endings, Report, ShapeTable, Track};
use crate::life::{SmallPattern, Transition};

const BOARD_WORDS: usize = (BOARD_SIDE * BOARD_SIDE / 32) as usize;
/// The most words in the report on one universe.
const MAX_REPORT: usize = 4096;
/// A launch has room for reports of so many words on average. Those that do not fit are given up.
const USUAL_REPORT: usize = 64;

/// Settles thousands of universes at once, on a queue of its own.
///
/// It keeps a copy of the table of shapes, and a board for each team of work-items. Between two universes a board is
/// empty.
pub struct DeviceSettler {
    compute: Compute,
    kernel: Kernel,
    /// The work-items of one team, and how many teams there are.
    team: usize,
    teams: usize,
    boards: Buffer<u32>,
    drafts: Buffer<u32>,
    slots: Buffer<u32>,
    hash_shift: u32,
    shapes: Buffer<SmallPattern>,
    tracks: Buffer<Track>,
    /// How many shapes of the table have been copied.
    copied_shapes: Option<usize>,
    starts: Buffer<SmallPattern>,
    counters: Buffer<u32>,
    endings: Buffer<Ending>,
    reports: Buffer<u32>,
}

impl DeviceSettler {
    /// `None` unless the rule has two states and range 1. About 24 teams fill a GPU's compute unit.
    pub fn new(
        compute: &Compute,
        transition: &Transition,
        dialect: KernelDialect,
        teams_per_unit: usize,
    ) -> Result<Option<Self>> {
        let device = compute.device;
        // On a processor, work-items that wait for each other are far slower than one that does all the rows.
        let team = if device.is_gpu { 32 } else { 1 };
        let Some(source) = source(transition, device, dialect, team) else { return Ok(None) };
        let compute = &compute.with_own_queue()?;
        let program = compute.program(&source)?;
        let teams = team_count(device, teams_per_unit);
        let boards = Buffer::new(compute, teams * BOARD_WORDS)?;
        Kernel::new(compute, &program, "clear_boards")?.launch([teams * team, 1], [team, 1], &[&boards])?;
        Ok(Some(Self {
            compute: compute.clone(),
            kernel: Kernel::new(compute, &program, "settle")?,
            team,
            teams,
            boards,
            drafts: Buffer::new(compute, teams * MAX_REPORT)?,
            slots: Buffer::new(compute, 0)?,
            hash_shift: 0,
            shapes: Buffer::new(compute, 0)?,
            tracks: Buffer::new(compute, 0)?,
            copied_shapes: None,
            starts: Buffer::new(compute, 0)?,
            counters: Buffer::new(compute, 2)?,
            endings: Buffer::new(compute, 0)?,
            reports: Buffer::new(compute, 0)?,
        }))
    }

    /// Sends the device what a table has gained. It must be called before `settle`, and always with the same table.
    pub fn copy_table(&mut self, table: &ShapeTable) -> Result<()> {
        if self.copied_shapes == Some(table.shapes().len()) {
            return Ok(());
        }
        self.shapes.reserve(table.capacity())?;
        self.tracks.reserve(table.capacity())?;
        let first = self.copied_shapes.unwrap_or(0);
        self.shapes.write_from(first, &table.shapes()[first..])?;
        self.tracks.write_from(first, &table.tracks()[first..])?;
        self.slots.write(table.slots())?;
        self.hash_shift = table.hash_shift();
        self.copied_shapes = Some(table.shapes().len());
        Ok(())
    }

    /// As `NativeSettler::settle`, with the table that `copy_table` has sent.
    pub fn settle(&mut self, starts: &[SmallPattern], generations: u32, endings: &mut Endings) -> Result<()> {
        assert!(self.copied_shapes.is_some(), "the device has no table of shapes");
        let max_report_words = MAX_REPORT * starts.len().min(256) + USUAL_REPORT * starts.len();
        self.starts.write(starts)?;
        self.counters.write(&[0, 0])?;
        self.endings.reserve(starts.len())?;
        self.reports.reserve(max_report_words)?;
        self.kernel.launch(
            [self.teams.min(starts.len()) * self.team, 1],
            [self.team, 1],
            &[
                &self.starts,
                &(starts.len() as u32),
                &(generations / settler::PASS as u32),
                &self.slots,
                &self.hash_shift,
                &self.shapes,
                &self.tracks,
                &self.boards,
                &self.drafts,
                &self.counters,
                &self.endings,
                &self.reports,
                &(max_report_words as u32),
            ],
        )?;
        // A transfer that waits for a kernel would hold up those of the other queues.
        self.compute.finish()?;
        let report_words = self.counters.read(2)?[1] as usize;
        endings.words.resize(report_words.min(max_report_words), 0);
        self.reports.read_into(0, &mut endings.words)?;
        endings.list.resize(starts.len(), Ending::GIVEN_UP);
        self.endings.read_into(0, &mut endings.list)?;
        Ok(())
    }
}

/// The teams that are wanted, as far as a small share of its memory has room for their boards.
fn team_count(device: &Device, teams_per_unit: usize) -> usize {
    let per_unit = if device.is_gpu { teams_per_unit } else { 1 };
    let bytes = (usable_bytes(device) / 32.0).min(device.limits.buffer_bytes as f64);
    (per_unit * device.compute_units as usize).min(bytes as usize / (size_of::<u32>() * BOARD_WORDS)).max(1)
}

fn source(
    transition: &Transition,
    device: &Device,
    dialect: KernelDialect,
    team: usize,
) -> Option<ProgramSource> {
    transition.near().filter(|near| near.states() == 2)?;
    let compiled = compile::compiled(transition);
    let CompiledStep::Circuits(circuits) = &compiled.step else { return None };
    let mut source =
        specialise::circuits(include_str!("../../../kernels/team.cl"), &compiled, circuits, false, dialect)
            .followed_by(include_str!("../../../kernels/window.cl"))
            .followed_by(include_str!("../../../kernels/settler.cl"))
            .define("TEAM", team)
            .define("UNROLL_PASS", if team > 1 { "UNROLL" } else { "ROLLED" })
            .define("BOARD_WORDS", BOARD_WORDS)
            .define("MAX_REPORT", MAX_REPORT)
            .define("GIVEN_UP", format!("{}u", Ending::GIVEN_UP.generation))
            .define("NO_SHAPE", format!("{}u", Report::NO_SHAPE))
            .define("PASS", settler::PASS)
            .define("BOARD_SIDE", BOARD_SIDE)
            .define("WINDOW_SIDE", settler::WINDOW_SIDE)
            .define("CONTACT", settler::CONTACT)
            .define("MAX_AREAS", settler::MAX_AREAS)
            .define("MAX_LIFTED", settler::MAX_LIFTED)
            .define("MAX_WINDOWS", settler::MAX_WINDOWS)
            .define("LIFT_INTERVAL", settler::LIFT_INTERVAL)
            .define("SHIP_SIDE", settler::SHIP_SIDE)
            .define("STRETCH", settler::STRETCH)
            .define("MAX_STALLED_STRETCHES", settler::MAX_STALLED_STRETCHES);
    // Reductions across a warp came with the same generation of GPUs as copies in the background.
    if dialect == KernelDialect::Ptx && device.has_async_copies {
        source = source.define("WARP", 1);
    }
    if let Some(rule) = transition.life_like() {
        let gates = life_like::derive(rule);
        let inputs = life_like::INPUTS.len();
        let circuit = Circuit { inputs, outputs: vec![inputs + gates.len() - 1], gates };
        let names = life_like::INPUTS.into_iter().map(str::to_owned);
        source = source.define("PAIR_CIRCUIT", gates::circuit_code(&circuit, names));
    }
    Some(source)
}

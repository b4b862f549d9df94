//! Whether an OpenCL device can be trusted.
//!
//! Every driver has its own compiler, and they have faults. So before a device is first used, it steps a small soup and
//! draws a small frame, and the results are held against the native ones. The verdict is kept on disk for each version of
//! lifelens and of the driver.

use anyhow::{Result, anyhow};

use crate::cl::{self, CacheEntry, Compute, Device};
use crate::engine::{Backend, Cancel, EnginePreference, KernelDialect, Method};
use crate::life::{Edit, Pattern, Rect, Rule, Soup, Topology};
use crate::picture::{Image, Viewport};
use crate::render::stack::opening_look;
use crate::render::stages::tone::Tone;
use crate::render::stages::warp::Warp;
use crate::render::{FramePlan, RenderPipeline};

/// The soup is a few chunks wide and is no whole number of them, so that their seams and its edges are tried.
const SOUP_SIZE: [u32; 2] = [300, 90];
const GENERATIONS: u64 = 37;
const FRAME_SIZE: [u32; 2] = [160, 100];
/// Drivers round in their own ways, so a channel may differ by this much, and one pixel in `PIXELS_PER_STRAY` by more.
const CHANNEL_TOLERANCE: u8 = 4;
const PIXELS_PER_STRAY: usize = 100;

/// Opens the best device for work without a window. Having none is an error only if OpenCL was asked for.
pub fn open_backend(preference: EnginePreference, device: Option<&str>) -> cl::Result<Backend> {
    let without_device = Backend { pinned: preference.pinned(), ..Backend::default() };
    match open_best(preference, device) {
        Ok(compute) => Ok(Backend { compute: Some(compute), ..without_device }),
        Err(error) if preference == EnginePreference::Opencl => {
            Err(cl::Error::Other(format!("the OpenCL engine is not available: {error}")))
        }
        Err(_) => Ok(without_device),
    }
}

/// Opens the best device that passes `check`. The error is that of the best device.
pub fn open_best(preference: EnginePreference, wanted: Option<&str>) -> cl::Result<Compute> {
    let open = |device: &'static Device| {
        let compute = Compute::new(device)?;
        check(&compute)?;
        Ok(compute)
    };
    let devices = preference.devices(wanted)?;
    let best = open(devices[0]);
    if best.is_err()
        && let Some(other) = devices[1..].iter().find_map(|device| open(device).ok())
    {
        return Ok(other);
    }
    best
}

/// Fails if the device gives wrong results, which the user is also warned of, or if it cannot run the trial.
pub fn check(compute: &Compute) -> cl::Result<()> {
    let Some(fault) = remembered_fault(compute)? else { return Ok(()) };
    let name = &compute.device.name;
    log::warn!("the OpenCL device {name} {fault}, so it is not used; a newer driver may mend that");
    Err(cl::Error::Other(format!("it {fault}")))
}

/// As `find_fault`, but from the cache if the device has been tried before.
fn remembered_fault(compute: &Compute) -> cl::Result<Option<String>> {
    let Device { name, driver, .. } = compute.device;
    let dialect = KernelDialect::best(compute.device) as u8;
    let entry = CacheEntry::in_user_folder(&("check", env!("CARGO_PKG_VERSION"), name, driver, dialect));
    if let Some(entry) = &entry
        && let Ok(Some(bytes)) = entry.load()
        && let Ok(fault) = serde_json::from_slice(&bytes)
    {
        return Ok(fault);
    }
    let found = cl::without_planned_faults(|| find_fault(compute));
    let fault = found.map_err(|error| cl::Error::Other(format!("{error:#}")))?;
    if let Some(entry) = entry
        && let Err(error) = entry.store(serde_json::json!(fault).to_string().as_bytes())
    {
        log::info!("the verdict on {name} was not kept: {error}");
    }
    Ok(fault.map(str::to_owned))
}

/// What the device gets wrong, if anything. The trials run side by side, since each waits for the driver's compiler.
fn find_fault(compute: &Compute) -> Result<Option<&'static str>> {
    let [width, height] = SOUP_SIZE;
    let torus = Rule { topology: Topology::Torus { width, height }, ..Rule::default() };
    std::thread::scope(|scope| {
        let on_grid = scope.spawn(|| steps_rightly(compute, Method::DeviceGrid, &torus));
        let on_tiles = scope.spawn(|| steps_rightly(compute, Method::DeviceTiles, &Rule::default()));
        let is_drawing_right = draws_rightly(compute);
        let [on_grid, on_tiles] = [on_grid, on_tiles]
            .map(|trial| trial.join().unwrap_or_else(|_| Err(anyhow!("its trial failed"))));
        Ok(if !on_grid? || !on_tiles? {
            Some("steps a test soup to the wrong cells")
        } else if !is_drawing_right? {
            Some("draws a test frame wrongly")
        } else {
            None
        })
    })
}

fn soup() -> Edit {
    Edit::Soup(Soup::new(Rect::centred(SOUP_SIZE[0].into(), SOUP_SIZE[1].into()), 0.37, 1))
}

fn steps_rightly(compute: &Compute, method: Method, rule: &Rule) -> Result<bool> {
    let backend = Backend { compute: Some(compute.with_own_queue()?), ..Backend::default() };
    let stepped = |method: Method| -> Result<(Pattern, u128)> {
        let mut engine = backend.engine(method, rule.clone())?;
        engine.apply(&[soup()])?;
        engine.advance(GENERATIONS, &Cancel::default())?;
        Ok((engine.read(Rect::EVERYWHERE)?, engine.stats()?.population.0))
    };
    Ok(stepped(method)? == stepped(Method::Tiles)?)
}

fn draws_rightly(compute: &Compute) -> Result<bool> {
    let look = opening_look().with(Warp::default()).with(Tone::default());
    let view = Viewport { zoom: 6.0, ..Viewport::new(FRAME_SIZE) };
    let frame_plan = FramePlan::new(&look, &view, &Rule::default(), 0.0);
    let mut engine = crate::engine::native(Rule::default())?;
    engine.apply(&[soup()])?;
    let mut drawn = |compute: Option<&Compute>| -> Result<Image> {
        RenderPipeline::new(compute)?.picture_of(
            &look,
            &frame_plan,
            engine.survey(frame_plan.blocks())?,
            true,
        )
    };
    let native = drawn(None)?;
    let on_device = drawn(Some(compute))?;
    let strays = native.count_differing(&on_device, CHANNEL_TOLERANCE);
    Ok(strays * PIXELS_PER_STRAY <= native.pixels.len())
}

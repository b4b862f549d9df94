//! How fast a device is. Compute units say nothing across vendors, so it is measured, once.

use std::time::Instant;

use super::{KernelDialect, OpenCl};
use crate::cl::{CacheEntry, Compute, Device};
use crate::engine::{Cancel, Engine as _, Result};
use crate::life::{Rule, Topology};

/// Cell updates a second under Life, or 0 if the device fails. A new driver is measured anew.
pub fn device_rate(device: &'static Device) -> f64 {
    let entry = CacheEntry::in_user_folder(&("rate", &device.name, &device.driver));
    if let Some(entry) = &entry
        && let Ok(Some(bytes)) = entry.load()
        && let Ok(bytes) = bytes.try_into()
    {
        return f64::from_le_bytes(bytes);
    }
    let rate = match measure(device) {
        Ok(rate) => rate,
        Err(error) => {
            log::info!("{} was not measured: {error}", device.name);
            return 0.0;
        }
    };
    if let Some(entry) = entry
        && let Err(error) = entry.store(&rate.to_le_bytes())
    {
        log::info!("speed not cached: {error}");
    }
    rate
}

/// The best rate among ever longer runs on an empty torus, over about a tenth of a second.
fn measure(device: &'static Device) -> Result<f64> {
    const SIDE: u32 = 8192;
    let rule = Rule { topology: Topology::Torus { width: SIDE, height: SIDE }, ..Rule::default() };
    let mut engine = OpenCl::new(&Compute::new(device)?, rule, KernelDialect::best(device))?;
    engine.advance(1, &Cancel::default())?;
    let began = Instant::now();
    let mut generations = 16;
    let mut best = 0.0_f64;
    while began.elapsed().as_secs_f64() < 0.1 {
        let start = Instant::now();
        engine.advance(generations, &Cancel::default())?;
        best = best.max(f64::from(SIDE * SIDE) * generations as f64 / start.elapsed().as_secs_f64());
        generations *= 2;
    }
    Ok(best)
}

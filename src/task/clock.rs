//! The time by which engines are measured and stopped. A test can replace it with a simulated one.

use std::time::Instant;

pub fn now() -> Instant {
    #[cfg(test)]
    if let Some(time) = SIMULATED.get() {
        return time;
    }
    Instant::now()
}

pub fn seconds_since(start: Instant) -> f64 {
    (now() - start).as_secs_f64()
}

#[cfg(test)]
thread_local!(static SIMULATED: std::cell::Cell<Option<Instant>> = const { std::cell::Cell::new(None) });

/// Moves this thread's simulated time on. After the first call, its time passes in no other way.
#[cfg(test)]
pub fn pass(seconds: f64) {
    SIMULATED.set(Some(now() + std::time::Duration::from_secs_f64(seconds)));
}

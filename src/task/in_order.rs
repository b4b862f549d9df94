//! Large pieces of work side by side, with their results in order.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::thread;

use anyhow::{Context as _, Result};

/// Works on several items at once, such as the photos of a batch or the frames of a film.
///
/// Items are made and results are taken on the calling thread, in order. Each item states the share of a budget of
/// memory that it takes, and starts only when that fits beside the items under way. An item whose share is 1 or more
/// is worked on alone, after every earlier result has been taken.
///
/// Each item has a thread of its own, and not one of rayon's. So its work may wait for a pipe, or call this again.
/// The first error of `items` or of `take` ends the whole, once the items under way are done.
pub fn in_order<T: Send, R: Send>(
    items: impl Iterator<Item = Result<(T, f64)>>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let threads = rayon::current_num_threads();
    // With one more item than threads, a core stays busy while an item waits for the disk.
    let max_running = if threads == 1 { 1 } else { threads + 1 };
    let work = &work;
    thread::scope(|scope| {
        let mut running = VecDeque::<(thread::ScopedJoinHandle<'_, R>, f64)>::new();
        let finish = |worker: thread::ScopedJoinHandle<'_, R>| match worker.join() {
            Ok(result) => result,
            Err(panic) => resume_unwind(panic),
        };
        for item in items {
            let (item, share) = item?;
            let share = share.max(1.0 / max_running as f64);
            // The margin allows for the rounding of equal shares.
            while running.iter().map(|(_, share)| share).sum::<f64>() + share > 1.0 + 1e-9
                && let Some((worker, _)) = running.pop_front()
            {
                take(finish(worker))?;
            }
            if share >= 1.0 {
                take(work(item))?;
                continue;
            }
            let worker = thread::Builder::new().name("item".into()).spawn_scoped(scope, move || work(item));
            running.push_back((worker.context("cannot start a thread")?, share));
        }
        for (worker, _) in running {
            take(finish(worker))?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn results_come_in_order_and_the_items_under_way_fit_the_budget() {
        let mut random = fastrand::Rng::with_seed(1);
        let percents: Vec<u32> = (0..200).map(|_| random.u32(1..130)).collect();
        let under_way = Mutex::new(Vec::new());
        let mut taken = Vec::new();
        let work = |number: usize| {
            let mut under_way = under_way.lock().unwrap();
            under_way.push(number);
            let total: u32 = under_way.iter().map(|&number| percents[number]).sum();
            assert!(total <= 100 || under_way.len() == 1, "{under_way:?}");
            number
        };
        let take = |number| {
            under_way.lock().unwrap().retain(|&other| other != number);
            taken.push(number);
            Ok(())
        };
        let items = (0..200).map(|number| Ok((number, f64::from(percents[number]) / 100.0)));
        in_order(items, work, take).unwrap();
        assert!(taken.into_iter().eq(0..200));
    }

    #[test]
    fn two_small_items_are_worked_on_at_once() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (sender, receiver) = std::sync::mpsc::channel();
        let receiver = Mutex::new(receiver);
        let work = |is_first: bool| match is_first {
            true => receiver.lock().unwrap().recv_timeout(std::time::Duration::from_secs(60)).is_ok(),
            false => sender.send(()).is_ok(),
        };
        let take = |has_met: bool| if has_met { Ok(()) } else { Err(anyhow::anyhow!("they did not meet")) };
        pool.install(|| in_order([Ok((true, 0.1)), Ok((false, 0.1))].into_iter(), work, take)).unwrap();
    }
}

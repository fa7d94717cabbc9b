//! Replays measured work on threads that the machine need not have, by the rules of `crew`.

use crate::timeline::{Block, Timeline};

/// A batch that some thread has begun.
struct Begun<'a> {
    /// When its preparation ends.
    ready: f64,
    /// Its bands that no thread has taken, and the time of its first.
    bands: &'a [Block],
    first_band: f64,
}

#[derive(Clone, Copy)]
struct Thread<'a> {
    clock: f64,
    /// The batch whose bands it is taking.
    batch: Option<usize>,
    /// The later batches of its own unit. It has none of its own once the queue is empty.
    own: Option<&'a [Block]>,
    has_ended: bool,
}

impl Timeline {
    /// What so many threads would do, from some runs of one count on one thread. Each step, the
    /// start-up and the winding up take their median time.
    ///
    /// It leaves out the time to start more threads, and all that makes them slow each other: shared
    /// caches, memory bandwidth and lower clocks.
    ///
    /// # Panics
    /// If there is no run, or the runs are of different counts.
    pub fn forecast(runs: &[Self], threads: usize) -> Self {
        let median = |figure: &dyn Fn(&Self) -> f64| {
            let mut figures: Vec<_> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            // The lower of two, since one interruption of a short step would hold up the whole replay.
            figures[(runs.len() - 1) / 2]
        };
        // A step takes the time until the next, so that the handing over between them is counted.
        let step = |run: &Self, at: usize| {
            run.blocks.get(at + 1).map_or(run.blocks[at].during[1], |next| next.during[0])
                - run.blocks[at].during[0]
        };
        let timed = |(at, block): (usize, &Block)| Block {
            during: [0.0, median(&|run| step(run, at))],
            ..*block
        };
        let steps: Vec<_> = runs[0].blocks.iter().enumerate().map(timed).collect();
        let (start_up, units) = (median(&Self::start_up), runs[0].units.clone());

        let mut blocks = replay(&steps, start_up, threads);
        blocks.sort_by_key(|block| (block.unit, block.step));
        let end = |blocks: &[Block], start_up| {
            blocks.iter().map(|block| block.during[1]).fold(start_up, f64::max)
        };
        let winding_up = median(&|run| run.seconds - end(&run.blocks, run.start_up()));
        Self { threads, seconds: end(&blocks, start_up) + winding_up, blocks, units }
    }
}

fn replay(steps: &[Block], start_up: f64, threads: usize) -> Vec<Block> {
    let mut crew =
        vec![Thread { clock: start_up, batch: None, own: Some(&[]), has_ended: false }; threads];
    let (mut queue, mut begun, mut blocks) =
        (steps.chunk_by(|a, b| a.unit == b.unit), Vec::<Begun>::new(), Vec::new());
    // The thread that is free first acts, and of two an owner, since it may offer the other work.
    let order = |thread: &Thread| (thread.clock.to_bits(), thread.own.is_none());
    while let Some(number) =
        (0..threads).filter(|&at| !crew[at].has_ended).min_by_key(|&at| order(&crew[at]))
    {
        let mut thread = crew[number];
        let mut take = |thread: &mut Thread, step: &Block| {
            blocks.push(Block {
                thread: number,
                during: [thread.clock, thread.clock + step.seconds()],
                ..*step
            });
            thread.clock += step.seconds();
        };
        if let Some(band) = thread.batch.and_then(|batch| begun[batch].bands.split_off_first()) {
            take(&mut thread, band);
        } else if let Some([preparation, rest @ ..]) = thread.own {
            take(&mut thread, preparation);
            let (bands, later) =
                rest.split_at(rest.iter().take_while(|step| step.step.1.is_some()).count());
            (thread.batch, thread.own) = (Some(begun.len()), Some(later));
            begun.push(Begun { ready: thread.clock, bands, first_band: bands[0].seconds() });
        } else if thread.own.is_some() {
            thread.own = queue.next();
        } else {
            let length =
                |batch: usize| begun[batch].first_band.min(thread.clock - begun[batch].ready);
            let is_open = |&batch: &usize| {
                begun[batch].ready <= thread.clock && !begun[batch].bands.is_empty()
            };
            let offered = crew.iter().filter_map(|other| other.batch).filter(is_open);
            thread.batch = offered.max_by(|&a, &b| length(a).total_cmp(&length(b)));
            let next_offer = crew
                .iter()
                .filter(|other| other.own.is_some())
                .map(|owner| owner.clock)
                .reduce(f64::min);
            match (thread.batch, next_offer) {
                (Some(_), _) => {}
                (None, Some(clock)) => thread.clock = clock,
                (None, None) => thread.has_ended = true,
            }
        }
        crew[number] = thread;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timeline::Kind;

    /// After a start-up of 1: a unit of four bands, each 2 long after a preparation of 1, and a unit of 3.
    #[test]
    fn idle_threads_take_bands_once_they_are_prepared() {
        let steps = [
            (0, None, 1.0),
            (0, Some(0), 2.0),
            (0, Some(1), 2.0),
            (0, Some(2), 2.0),
            (0, Some(3), 2.0),
            (1, None, 0.0),
            (1, Some(0), 3.0),
        ];
        let mut seconds = 1.0;
        let blocks = steps.map(|(unit, band, length)| {
            seconds += length;
            Block { thread: 0, unit, during: [seconds - length, seconds], step: (0, band) }
        });
        let alone =
            [Timeline { threads: 1, seconds, blocks: blocks.into(), units: vec![Kind::Search; 2] }];
        // By hand. Two threads: the second is free at 4 and takes the third band, and the first the fourth at 6.
        assert_eq!(
            [1, 2, 3, 5, 64].map(|threads| Timeline::forecast(&alone, threads).seconds),
            [13.0, 8.0, 6.0, 4.0, 4.0]
        );
    }
}

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use send_wrapper::SendWrapper;

use super::pool::IN_CALLBACK;
use super::progress::Progress;
use crate::event::Solved;

/// How often the caller's thread gets to draw and to save.
const TICK: Duration = Duration::from_millis(100);

/// What the caller's thread hears during a run.
pub(crate) enum News {
    /// The unit at this place in the queue is done.
    Solved(usize, Solved),
    /// Some time has passed, and so many units have been begun.
    Tick(usize),
}

/// Brings the news to the caller. All tasks can see it, but it works only on the caller's thread.
pub(crate) struct Listener<'a> {
    ear: SendWrapper<RefCell<Ear<'a>>>,
    /// How many units have been begun.
    pub begun: AtomicUsize,
    progress: &'a Progress,
}

struct Ear<'a> {
    receiver: Receiver<(usize, Solved)>,
    left: usize,
    due: Instant,
    hear: &'a mut dyn FnMut(News),
}

impl<'a> Listener<'a> {
    pub fn new(
        receiver: Receiver<(usize, Solved)>,
        units: usize,
        progress: &'a Progress,
        hear: &'a mut dyn FnMut(News),
    ) -> Self {
        let ear = Ear { receiver, left: units, due: Instant::now() + TICK, hear };
        Self { ear: SendWrapper::new(ear.into()), begun: 0.into(), progress }
    }

    pub fn is_here(&self) -> bool {
        self.ear.valid()
    }

    /// Passes on any news, and gives the CPU time of that. A callback that counts may be in it already.
    pub fn poll(&self) -> Duration {
        let ear = self.is_here().then(|| self.ear.try_borrow_mut().ok()).flatten();
        ear.map_or(Duration::ZERO, |mut ear| {
            let first = ear.receiver.try_recv().ok();
            self.tell(&mut ear, first)
        })
    }

    /// Waits a moment for news, and says whether more is to come.
    pub fn wait(&self) -> bool {
        let ear = &mut *self.ear.borrow_mut();
        let first = (ear.left > 0).then(|| ear.receiver.recv_timeout(TICK / 5).ok()).flatten();
        self.tell(ear, first);
        ear.left > 0
    }

    fn tell(&self, ear: &mut Ear, first: Option<(usize, Solved)>) -> Duration {
        let is_due = Instant::now() >= ear.due;
        if first.is_none() && !is_due {
            return Duration::ZERO;
        }
        let cpu = ThreadTime::now();
        let _guard = self.progress.stop_on_panic();
        let _outer = scopeguard::guard(IN_CALLBACK.replace(true), |outer| IN_CALLBACK.set(outer));
        for (unit, solved) in first.into_iter().chain(Vec::from_iter(ear.receiver.try_iter())) {
            ear.left -= 1;
            (ear.hear)(News::Solved(unit, solved));
        }
        if is_due {
            (ear.hear)(News::Tick(self.begun.load(Relaxed)));
            ear.due = Instant::now() + TICK;
        }
        cpu.elapsed()
    }
}

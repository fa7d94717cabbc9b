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

    /// Passes on any news. A callback that counts may be in it already.
    pub fn poll(&self) {
        self.poll_with(&mut || {});
    }

    /// The same, and gives the CPU time that it took. The clock is slow, so it is read only for news.
    pub fn timed_poll(&self) -> Duration {
        let mut started = None;
        self.poll_with(&mut || started = Some(ThreadTime::now()));
        started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    fn poll_with(&self, before_news: &mut dyn FnMut()) {
        if let Some(Ok(mut ear)) = self.is_here().then(|| self.ear.try_borrow_mut()) {
            let first = ear.receiver.try_recv().ok();
            self.tell(&mut ear, first, before_news);
        }
    }

    /// Waits a moment for news, and says whether more is to come.
    pub fn wait(&self) -> bool {
        let ear = &mut *self.ear.borrow_mut();
        let first = (ear.left > 0).then(|| ear.receiver.recv_timeout(TICK / 5).ok()).flatten();
        self.tell(ear, first, &mut || {});
        ear.left > 0
    }

    fn tell(&self, ear: &mut Ear, first: Option<(usize, Solved)>, before_news: &mut dyn FnMut()) {
        let is_due = Instant::now() >= ear.due;
        if first.is_none() && !is_due {
            return;
        }
        before_news();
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
    }
}

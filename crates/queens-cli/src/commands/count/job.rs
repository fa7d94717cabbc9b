//! The running part of a count: solving, saving and drawing.

use std::num::NonZeroUsize;
use std::sync::{Arc, mpsc};

use queens_core::{Plan, Unit};
use queens_par::{Progress, Runner};

use crate::args::KernelChoice;
use crate::checkpoint::{Record, Saver};
use crate::failure::{Failure, Outcome};
use crate::output::note;
use crate::progress::{Display, Extent};
use crate::supervisor::{Supervisor, Task};

/// The units that this run has to solve.
pub struct Job {
    pub plan: Arc<Plan>,
    pub units: Vec<Unit>,
    pub threads: NonZeroUsize,
    pub kernel: KernelChoice,
}

impl Job {
    /// Solves the units, and saves each as it ends. However the run ends, what is finished is saved.
    pub fn run(
        self,
        supervisor: &Supervisor,
        saver: &mut Saver,
        mut display: Display,
        mut extent: Extent,
    ) -> Outcome<Vec<Record>> {
        let Self { plan, units, threads, kernel } = self;
        let busy = NonZeroUsize::new(units.len()).unwrap_or(NonZeroUsize::MIN).min(threads);
        let (runner, kernel) = (Runner::new(busy, kernel.get())?, kernel.name_for(plan.method()));
        let (progress, (sender, finished)) = (Arc::new(Progress::default()), mpsc::channel());
        let shared = Arc::clone(&progress);
        let task = Task::start(move || {
            runner.solve(&plan, &units, &shared, |unit, solved| {
                let (part, seconds) = (unit.part.clone(), solved.time.as_secs_f64());
                // Nobody listens any more after a signal.
                let _ = sender.send(Record {
                    part,
                    subtotal: solved.subtotal,
                    seconds,
                    kernel: kernel.into(),
                });
            })
        })?;

        let mut records = Vec::new();
        let ended = supervisor.wait(task, || {
            let saved = records.len();
            records.extend(finished.try_iter());
            saver.save(&records[saved..])?.inspect(|message| display.note(message));
            extent.done = progress.cost_done();
            display.update(extent);
            Ok(())
        });
        progress.stop();
        drop(display);
        let saved = records.len();
        records.extend(finished.try_iter());
        saver.finish(&records[saved..])?.inspect(|message| note!("{message}"));
        if let Err(Failure::Signal(_)) = ended {
            match saver.file() {
                Some(file) => note!(
                    "Stopped. The finished work is in {}; run the same command again to resume.",
                    file.display()
                ),
                None => note!("Stopped."),
            }
        }
        ended??;
        Ok(records)
    }
}

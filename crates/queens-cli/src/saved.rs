//! The words for saved work, and where it goes unasked.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use queens_core::plan::Rule;
use queens_core::{Method, Plan, Problem};
use queens_par::saved::{Damage, Notice, Records};

use crate::failure::Outcome;
use crate::human::quoted;
use crate::output::{note, warning};

/// The folder of the automatic checkpoints.
pub fn state_folder() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.state_dir()?.join("queens"))
}

/// Reads checkpoints, and names what is wrong in them.
pub fn load(paths: &[PathBuf]) -> Outcome<(Plan, Records)> {
    let (plan, records) = Records::load(paths)?;
    records.empty.iter().for_each(|file| note!("{} is empty.", file.display()));
    records.damaged.iter().for_each(|damage| tell(Notice::Damaged(damage.clone())));
    Ok((plan, records))
}

pub fn tell(notice: Notice) {
    match notice {
        Notice::Resuming { file, share } => {
            note!("Resuming from {}: {:.1}% is done.", file.display(), 100.0 * share)
        }
        Notice::CarriedOver(file) => {
            note!("Carried over the work that was saved in {}.", file.display())
        }
        Notice::Saving(file) => {
            note!("Saving to {}. Run the same command again to resume.", file.display())
        }
        Notice::Damaged(Damage { origin, cause }) => {
            warning!("{origin}: a damaged record is not counted: {cause}.")
        }
        Notice::NotSaving(cause) => {
            warning!("This count is not being saved: {cause}. --checkpoint names another file.")
        }
        Notice::NotLocked(file) => {
            warning!("{} cannot be locked, so start no second count on it.", file.display())
        }
        other => note!("{other:?}"),
    }
}

/// The command that counts a plan. It takes a puzzle from a checkpoint of the plan.
pub fn count_command(plan: &Plan, checkpoint: &Path) -> String {
    let problem = plan.problem();
    let board = if problem.puzzle.is_plain() {
        problem.puzzle.size().to_string()
    } else {
        format!("--board {}", quoted(&checkpoint.to_string_lossy()))
    };
    let options = problem_options(problem);
    let method = if Rule::best_for(problem, plan.method()) != Ok(plan.rule()) {
        format!(" --rule {}", plan.rule())
    } else if plan.method() == Method::best_for(problem) {
        String::new()
    } else {
        format!(" --method {}", plan.method())
    };
    format!("queens count {board}{options}{method}")
}

/// What `count` needs beside the board to know the problem. Each option has a space before it.
pub fn problem_options(problem: &Problem) -> String {
    let by_first_row = if problem.by_first_row { " --by-first-row" } else { "" };
    let symmetry = problem.turn.map(|turn| format!(" --symmetry {}", turn.name()));
    format!("{by_first_row}{}", symmetry.unwrap_or_default())
}

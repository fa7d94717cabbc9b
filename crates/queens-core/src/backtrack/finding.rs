//! Finds one solution. A search can spend an age behind one bad queen, while its neighbour would end
//! at once. So the board is cut into leads, and each gets a turn in rounds that grow longer.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::position::{Opening, Position};
use super::tightest::{STRIDE, Sight, search};
use crate::board::{Puzzle, Solution};
use crate::kernel::Kernel;
use crate::work::{OnProgress, Stopped, unstoppable};

/// About how many leads there are: enough for the threads of a large machine.
const LEADS: usize = 256;

/// The positions for the whole board before it is cut, and for each lead in the first round.
const FIRST_TRY: u32 = 1 << 16;
const FIRST_TURN: u32 = 1 << 14;

/// How much longer each round is. An unfinished turn is lost, and long steps lose less.
const GROWTH: u64 = 16;

/// A part of the search for one solution.
#[derive(Clone, Debug)]
pub struct Lead {
    opening: Opening,
    /// How many strides its next turn has.
    turn: u64,
    /// Of the whole search.
    pub share: f64,
}

/// What a lead has found in its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// A solution.
    Found(Solution),
    /// The lead has none.
    Empty,
    /// No answer yet.
    Open,
}

impl Lead {
    /// Gives it its turn. `on_progress` hears its share if that is the last.
    pub fn follow(&self, on_progress: OnProgress) -> Result<Finding, Stopped> {
        let (mut left, mut turn) = (self.turn, Ok(Finding::Open));
        let ended = search(Kernel::best(), &self.opening.position, &mut |sight| {
            turn = match sight {
                Sight::Solution(queens) => Ok(Finding::Found(self.opening.solution(queens))),
                Sight::Progress(_) => on_progress(0.0).map(|()| Finding::Open),
            };
            left -= 1;
            if turn == Ok(Finding::Open) && left > 0 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        if ended.is_continue() { on_progress(self.share).map(|()| Finding::Empty) } else { turn }
    }
}

/// The same as [`solve`], for those who run the rounds in their own way. `round` gives each lead its
/// turn, and returns how they ended, in order, at least up to the first solution.
pub fn solve_by<E>(
    puzzle: &Puzzle,
    round: impl FnMut(&[Lead]) -> Result<Vec<Finding>, E>,
) -> Result<Option<Solution>, E> {
    if puzzle.obstacle().is_some() { Ok(None) } else { find(Opening::new(puzzle), round) }
}

pub(super) fn find<E>(
    opening: Opening,
    mut round: impl FnMut(&[Lead]) -> Result<Vec<Finding>, E>,
) -> Result<Option<Solution>, E> {
    let whole = Lead { opening, turn: (FIRST_TRY / STRIDE).into(), share: 1.0 };
    let mut leads = match unstoppable(|on_progress| whole.follow(on_progress)) {
        Finding::Found(solution) => return Ok(Some(solution)),
        Finding::Empty => return Ok(None),
        Finding::Open => cut(Lead { turn: (FIRST_TURN / STRIDE).into(), ..whole }),
    };
    while !leads.is_empty() {
        let turns = round(&leads)?;
        if let Some(&Finding::Found(solution)) =
            turns.iter().find(|turn| matches!(turn, Finding::Found(_)))
        {
            return Ok(Some(solution));
        }
        let open = leads.into_iter().zip(turns).filter(|(_, turn)| *turn == Finding::Open);
        leads =
            open.map(|(lead, _)| Lead { turn: lead.turn.saturating_mul(GROWTH), ..lead }).collect();
    }
    Ok(None)
}

/// A round on this thread.
pub(super) fn in_turn(leads: &[Lead], on_progress: OnProgress) -> Result<Vec<Finding>, Stopped> {
    let mut turns = Vec::new();
    while turns.len() < leads.len() && !matches!(turns.last(), Some(Finding::Found(_))) {
        turns.push(leads[turns.len()].follow(on_progress)?);
    }
    Ok(turns)
}

fn cut(whole: Lead) -> Vec<Lead> {
    let mut leads = VecDeque::from([whole]);
    while leads.len() < LEADS
        && let Some(choice) = leads.front().and_then(|lead| lead.opening.position.tightest())
    {
        let Lead { opening, turn, share } = leads.pop_front().expect("it was just there");
        leads.extend(choice.squares().map(|queen| Lead {
            opening: opening.with(queen),
            turn,
            share: share / choice.len() as f64,
        }));
    }
    leads.into()
}

/// Any one solution of a puzzle, if it has one. It is the same one on every machine.
///
/// ```
/// use queens_core::{Puzzle, Size, Square, solve};
///
/// let mut puzzle = Puzzle::from(Size::new(4)?);
/// puzzle.give(Square { row: 0, column: 1 });
/// assert_eq!(solve(&puzzle).unwrap().columns(), [1, 3, 0, 2]);
/// # Ok::<(), queens_core::SizeError>(())
/// ```
pub fn solve(puzzle: &Puzzle) -> Option<Solution> {
    unstoppable(|on_progress| solve_by(puzzle, |leads| in_turn(leads, on_progress)))
}

/// Whether a puzzle has more solutions than `count`. It looks for no more than that takes.
pub fn has_more_than(count: usize, puzzle: &Puzzle) -> bool {
    let mut seen = 0;
    let mut tally = |sight: Sight| {
        seen += usize::from(matches!(sight, Sight::Solution(_)));
        if seen > count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    puzzle.obstacle().is_none()
        && search(Kernel::best(), &Position::new(puzzle), &mut tally).is_break()
}

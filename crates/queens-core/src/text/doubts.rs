//! Boards that make sense one by one, but together suggest that they were misread.

use super::board::{Board, Shape};
use super::error::{Read, demand};

/// A list that is longer than this is no line of a wrapped one.
const WRAPPED: usize = 200;

#[derive(Default)]
pub(super) struct Doubts {
    boards: usize,
    has_grid: bool,
    has_single_cell: bool,
    /// The lines of a list of two columns, and of one that counts up or down.
    pub pair: Option<usize>,
    labels: Option<usize>,
    /// The last list and its line.
    last: (usize, Vec<u32>),
}

impl Doubts {
    pub fn weigh(&mut self, board: &Board) -> Read {
        let (line, columns) = (board.line, board.columns());
        self.boards += 1;
        self.has_grid |= board.shape == Shape::Grid;
        let is_second_cell = board.n < 2 && std::mem::replace(&mut self.has_single_cell, true);
        demand!(
            !is_second_cell,
            line,
            "single cells make no grid: write each row on a line, with . for a free square"
        );

        self.pair = self.pair.or((columns.len() == 2).then_some(line));
        demand!(
            self.pair.is_none() || self.boards == 1,
            self.pair,
            "two numbers may be a size, a square or a board: write N = 4, or (row, column)"
        );

        let counts =
            columns.len() > 1 && columns.windows(2).all(|two| two[0].abs_diff(two[1]) == 1);
        self.labels = self.labels.or(counts.then_some(line));
        demand!(
            !self.has_grid || self.labels.is_none(),
            self.labels,
            "these numbers may be a board, or the labels of a grid"
        );

        let (last_line, last) = &mut self.last;
        let follows =
            *last_line + 1 == line && !last.is_empty() && (1..=WRAPPED).contains(&columns.len());
        let is_off_board =
            |columns: &[u32]| columns.iter().any(|&column| column as usize > columns.len());
        let goes_on = follows
            && !columns.iter().any(|column| last.contains(column))
            && (is_off_board(last) || is_off_board(columns));
        demand!(
            !goes_on,
            line,
            "this may go on from the line before: put a list that spans lines in brackets"
        );
        *last_line = line;
        last.clear();
        last.extend(columns.iter().take(WRAPPED));
        Ok(())
    }
}

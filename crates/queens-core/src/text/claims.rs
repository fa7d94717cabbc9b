//! What titles and footers say about the boards, held against them.

use super::board::Board;
use super::words::Heading;

/// A number, and the line that states it.
type Claim = (usize, usize);

#[derive(Default)]
pub(super) struct Claims {
    /// The size of the boards to come, and whether one has come.
    size: Option<(Claim, bool)>,
    /// A count that stands above its boards.
    count: Option<Claim>,
    /// A bare number on top that is not the size of the first board. It may be the count.
    bare: Option<Claim>,
    pub boards: usize,
    /// The boards before the last count.
    counted: usize,
    last_size: Option<usize>,
    /// Those that the reader has not passed on yet.
    pub contradictions: Vec<String>,
}

impl Claims {
    pub fn size(&self) -> Option<usize> {
        self.size.map(|((n, _), _)| n)
    }

    pub fn heading(&mut self, line: usize, Heading { size, count }: Heading) {
        // A size that fits the board before it, when none was stated above, is a footer.
        if let Some(n) = size.filter(|_| self.size.is_some() || self.last_size != size) {
            self.size = Some(((n, line), false));
        }
        if let Some(count) = count {
            let above = self.count.take();
            match above {
                None if self.boards == self.counted && count > 0 => {
                    self.count = Some((count, line))
                }
                None => self.hold_count((count, line)),
                Some(above) => {
                    self.hold_count(above);
                    self.count = Some((count, line));
                }
            }
        }
    }

    pub fn bare(&mut self, line: usize, number: usize) {
        self.bare = Some((number, line));
    }

    pub fn board(&mut self, board: &Board) {
        (self.boards, self.last_size) = (self.boards + 1, Some(board.n));
        if let Some((claim, _)) = self.size {
            self.size = Some((claim, true));
            self.hold_size(claim);
        }
    }

    pub fn end(&mut self) {
        if let Some((claim, false)) = self.size {
            self.hold_size(claim);
        }
        if let Some(claim) = self.bare.filter(|&(number, _)| number != self.boards) {
            self.hold_size(claim);
        }
        if let Some(claim) = self.count.filter(|_| self.boards > 0) {
            self.hold_count(claim);
        }
    }

    fn hold_size(&mut self, (n, line): Claim) {
        if let Some(found) = self.last_size.filter(|&found| found != n) {
            self.contradictions.push(format!(
                "line {line} gives the size {n}, but board {} is {found} x {found}",
                self.boards
            ));
            self.size = None;
        }
    }

    fn hold_count(&mut self, (count, line): Claim) {
        let found = self.boards - std::mem::replace(&mut self.counted, self.boards);
        if count != found && count != self.boards {
            self.contradictions.push(format!(
                "line {line} gives the count {count}, but the boards number {found}"
            ));
        }
    }
}

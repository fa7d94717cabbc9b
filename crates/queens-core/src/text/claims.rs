//! Sizes and counts, held against the boards.

/// A number, and the line that states it.
pub type Claim = (usize, usize);

#[derive(Default)]
pub struct Claims {
    /// The size of the boards to come, and how many came before it.
    pub size: Option<Claim>,
    before_size: usize,
    /// A count that stands above its boards, and the boards before the last count.
    count: Option<Claim>,
    before_count: usize,
    /// A number above all boards that is not their size. It may be their count.
    pub bare: Option<Claim>,
    pub boards: usize,
    pub last_size: Option<usize>,
    /// Those that the reader has not passed on yet.
    pub contradictions: Vec<String>,
}

impl Claims {
    pub fn is_blank(&self) -> bool {
        self.boards == 0 && self.bare.is_none()
    }

    pub fn state_size(&mut self, size: Claim) {
        // In a series of sizes, one may have no board.
        self.count.take_if(|&mut (count, _)| count == 0 && self.size.is_some());
        // A size that fits the board before it, when none was stated above, is a footer.
        self.size = Some(size).filter(|&(n, _)| self.size.is_some() || self.last_size != Some(n));
        self.before_size = self.boards;
    }

    /// A count is that of all boards, or of those since the last count. `None` ends the text.
    pub fn state_count(&mut self, count: Option<Claim>) {
        let found = self.boards - std::mem::replace(&mut self.before_count, self.boards);
        let above = std::mem::replace(&mut self.count, count);
        let held = above.or_else(|| self.count.take_if(|_| found > 0));
        if let Some((count, line)) =
            held.filter(|&(count, _)| count != found && count != self.boards)
        {
            let found = format!("the boards number {found}");
            self.contradictions.push(format!("line {line} gives the count {count}, but {found}"));
        }
    }

    pub fn hold_size(&mut self, size: Option<Claim>) {
        if let Some(((size, line), n)) =
            size.zip(self.last_size).filter(|&((size, _), n)| size != n)
        {
            let found = format!("board {} is {n} x {n}", self.boards);
            self.contradictions.push(format!("line {line} gives the size {size}, but {found}"));
            self.size = None;
        }
    }

    pub fn end(&mut self) {
        self.hold_size(self.size.filter(|_| self.before_size == self.boards));
        self.hold_size(self.bare.filter(|&(count, _)| count != self.boards));
        self.state_count(None);
    }
}

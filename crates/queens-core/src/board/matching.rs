//! A largest matching between two families of up to 128 lines, by augmenting paths.

const LINES: usize = 128;

pub(super) struct Matching {
    /// By line of the first family, the lines of the second that it meets in an open square.
    edges: [u128; LINES],
    /// By line of the second family, its partner.
    partners: [Option<usize>; LINES],
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

impl Matching {
    pub fn new(pairs: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut matching = Self { edges: [0; LINES], partners: [None; LINES] };
        pairs.for_each(|[first, second]| matching.edges[first] |= 1 << second);
        (0..LINES).for_each(|first| _ = matching.augment(first, &mut 0));
        matching
    }

    pub fn len(&self) -> usize {
        self.partners.iter().flatten().count()
    }

    fn augment(&mut self, first: usize, seen: &mut u128) -> bool {
        let unseen = self.edges[first] & !*seen;
        *seen |= unseen;
        let free = members(unseen).find(|&second| self.partners[second].is_none());
        let freed = free.or_else(|| {
            members(unseen).find(|&second| {
                self.partners[second].is_some_and(|other| self.augment(other, seen))
            })
        });
        freed.inspect(|&second| self.partners[second] = Some(first)).is_some()
    }

    /// If the first family has just `n` lines, all matched: whether some such matching has a pair.
    pub fn usable(&self, n: usize) -> Option<impl Fn([usize; 2]) -> bool> {
        let firsts: Vec<_> = (0..LINES).filter(|&first| self.edges[first] != 0).collect();
        // By line, those that it can push off their partners, in any number of steps. The last is no
        // line of a board, and stands for a free partner.
        let pushed = |second: usize| self.partners[second].unwrap_or(LINES - 1);
        let mut reach = self
            .edges
            .map(|edges| members(edges).fold(0u128, |all, second| all | 1 << pushed(second)));
        for &via in &firsts {
            for &first in &firsts {
                reach[first] |= if reach[first] >> via & 1 == 1 { reach[via] } else { 0 };
            }
        }
        let is_usable = move |[first, second]: [usize; 2]| {
            pushed(second) == LINES - 1
                || reach[pushed(second)] & (1 << first | 1 << (LINES - 1)) != 0
        };
        (firsts.len() == n).then_some(is_usable)
    }
}

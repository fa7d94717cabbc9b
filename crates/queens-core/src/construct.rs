/// One solution for any `n`, as the column of each row from 0, or `None` for 2 and 3. It takes
/// linear time and no memory.
///
/// The queens go down in knight's moves, through the odd columns and then the even ones. When `n`
/// leaves 2 or 3 on division by 6, the two staircases meet on a diagonal, and a few queens change
/// places.
///
/// ```
/// let columns: Vec<_> = queens_core::construct(6).unwrap().collect();
/// assert_eq!(columns, [1, 3, 5, 0, 2, 4]);
/// assert!(queens_core::construct(3).is_none());
/// ```
pub fn construct(n: usize) -> Option<impl Iterator<Item = usize> + Clone> {
    let (from, only) = (|first| first..n, |column| column..column + 1);
    let stairs = match n % 6 {
        _ if n == 2 || n == 3 => return None,
        2 => vec![from(1), only(2), only(0), from(6), only(4)],
        3 => vec![from(3), only(1), from(4), only(0), only(2)],
        _ => vec![from(1), from(0)],
    };
    Some(stairs.into_iter().flat_map(|columns| columns.step_by(2)))
}

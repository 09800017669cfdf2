//! Where the queens stand: each square's count is that of the board with a queen fixed there.

use std::collections::BTreeSet;
use std::ops::Bound::Unbounded;
use std::ops::RangeBounds;

use crate::{Counter, Error, Square, published};

/// How many solutions have a queen on each square.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SquareCounts {
    /// The number of solutions, to which each row adds up.
    pub solutions: u128,
    /// The rows that were asked for from the top down, each from the left.
    pub rows: Vec<Vec<u128>>,
}

/// One of the counts that [`Counter::squares_by`] needs.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The square of the added queen, or none for the board's total. Of the squares that the board's
    /// symmetries exchange it is the first in reading order. Journals are named for it.
    pub square: Option<Square>,
    /// Its place among all `len` of them, from 0.
    pub index: usize,
    pub len: usize,
}

impl Counter<'_> {
    /// Counts the solutions that have a queen on each square of the board's `rows`, from 0 at the
    /// top. Squares that the board's symmetries exchange are counted once. The board's total is
    /// counted too, unless it is [`published`].
    ///
    /// ```
    /// use queens::{Board, Counter};
    ///
    /// let top = Counter::new(Board::new(8)?).squares(..1)?;
    /// assert_eq!(top.rows, [[4, 8, 16, 18, 18, 16, 8, 4]]);
    /// assert_eq!(Counter::new(Board::new(8)?).squares(..)?.rows.len(), 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count); [`Error::Unsupported`] if `rows` run backwards or off the
    /// board, or the method takes no fixed queens; and [`Error::Fault`] if a row, or a whole column,
    /// does not add up to that total.
    pub fn squares(self, rows: impl RangeBounds<usize>) -> Result<SquareCounts, Error> {
        let counts =
            self.squares_by(rows, |_, counter| counter.count().map(|count| Some(count.solutions)))?;
        counts.ok_or_else(|| Error::Fault("a square was not counted".into()))
    }

    /// The same, where `count` runs each piece's counter. There is no result if it leaves a piece
    /// unfinished, as a shard does. It is for the command, and no part of the interface.
    #[doc(hidden)]
    pub fn squares_by<E: From<Error>>(
        mut self,
        rows: impl RangeBounds<usize>,
        mut count: impl FnMut(Piece, Counter) -> Result<Option<u128>, E>,
    ) -> Result<Option<SquareCounts>, E> {
        let (size, allowed) = (self.board.size(), self.board.allowed());
        let all_rows = Vec::from_iter(0..size);
        let (start, end) = (rows.start_bound().cloned(), rows.end_bound().cloned());
        let within = |bounds, fault: &str| {
            all_rows.get(bounds).ok_or_else(|| Error::Unsupported(fault.into()))
        };
        let off_board = format!("the {size} × {size} board has no such row; it has {size}");
        within((start, Unbounded), &off_board).and(within((Unbounded, end), &off_board))?;
        let rows = within((start, end), "a range of rows must ascend")?;
        let in_row = |&row: &usize| (0..size).map(move |column| Square { row, column });
        let is_allowed = |square: &Square| allowed[square.row] >> square.column & 1 == 1;

        let all: Vec<Square> = all_rows.iter().flat_map(in_row).collect();
        let keeps_board = |&symmetry: &usize| {
            all.iter().all(|at| is_allowed(at) == is_allowed(&at.image(symmetry, size)))
        };
        let symmetries: Vec<usize> = (0..8).filter(keeps_board).collect();
        let least_image = |square: Square| {
            symmetries.iter().map(|&symmetry| square.image(symmetry, size)).fold(square, Ord::min)
        };
        let wanted = rows.iter().flat_map(in_row).filter(is_allowed).map(least_image);
        let wanted = Vec::from_iter(BTreeSet::from_iter(wanted));

        // A known total is only compared with, so it can stand in only where there is a row to add up.
        let known = published::solutions(size).or(published::reported_solutions(size));
        let known = known.filter(|_| self.board.is_open() && !rows.is_empty());

        let boards = wanted.iter().map(|&square| self.board.clone().with_queen(square));
        let total = known.is_none().then(|| Ok(self.board.clone()));
        let boards = boards.chain(total).collect::<Result<Vec<_>, _>>()?;
        self.method.check(&boards[0]).map_err(|error| match error {
            Error::Unsupported(reason) => {
                Error::Unsupported(format!("each square is counted with a queen on it: {reason}"))
            }
            error => error,
        })?;
        let len = boards.len();
        let piece = |index| Piece { square: wanted.get(index).copied(), index, len };
        let counts = self.count_each(boards, |index, counter| count(piece(index), counter))?;
        let Some(counts) = counts.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };

        let count = |square| wanted.binary_search(&least_image(square)).map_or(0, |at| counts[at]);
        let squares = SquareCounts {
            solutions: known.unwrap_or_else(|| counts[wanted.len()]),
            rows: rows.iter().map(|row| in_row(row).map(count).collect()).collect(),
        };
        squares.check(rows.first().copied().unwrap_or(0))?;
        Ok(Some(squares))
    }
}

impl SquareCounts {
    /// Each solution has one queen in each row and in each column.
    fn check(&self, first_row: usize) -> Result<(), Error> {
        let check = |kind: &str, index: usize, counts: &[u128]| {
            let (line, total) = (index + 1, self.solutions);
            match counts.iter().copied().try_fold(0, u128::checked_add).ok_or(Error::Overflow)? {
                sum if sum == total => Ok(()),
                sum => Err(Error::Fault(format!("{kind} {line} adds up to {sum}, not to {total}"))),
            }
        };
        (first_row..).zip(&self.rows).try_for_each(|(row, counts)| check("row", row, counts))?;
        if self.rows.iter().any(|row| row.len() != self.rows.len()) {
            return Ok(());
        }
        (0..self.rows.len()).try_for_each(|column| {
            check("column", column, &Vec::from_iter(self.rows.iter().map(|row| row[column])))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_does_not_add_up_is_a_fault() {
        let fault = |first_row, rows: &[[u128; 2]]| {
            let counts = SquareCounts { solutions: 3, rows: rows.iter().map(Vec::from).collect() };
            match counts.check(first_row) {
                Err(Error::Fault(cause)) => cause,
                other => format!("{other:?}"),
            }
        };
        assert_eq!(fault(0, &[[1, 2], [2, 1]]), "Ok(())");
        assert_eq!(fault(1, &[[1, 2]]), "Ok(())");
        assert_eq!(fault(1, &[[2, 2]]), "row 2 adds up to 4, not to 3");
        assert_eq!(fault(0, &[[1, 2], [1, 2]]), "column 1 adds up to 2, not to 3");
    }
}

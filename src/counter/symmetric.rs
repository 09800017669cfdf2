//! Counts under rotation and reflection.

use std::time::Instant;

use crate::methods::symmetric;
use crate::{Classes, Count, Counter, Error, Method, Symmetry};

impl Counter<'_> {
    /// Counts the solutions that `symmetry` leaves unchanged, by a search on bit masks that visits
    /// no others.
    ///
    /// ```
    /// use queens::{Board, Counter, Symmetry};
    ///
    /// let count = Counter::new(Board::new(12)?).symmetric(Symmetry::QuarterTurn)?;
    /// assert_eq!(count.solutions, 8);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), and [`Error::Unsupported`] if the board is not open or a
    /// method other than [`Method::Bitmask`] was chosen.
    pub fn symmetric(mut self, symmetry: Symmetry) -> Result<Count, Error> {
        if !matches!(self.method, Method::Auto | Method::Bitmask) {
            let method = self.method;
            let reason = format!("symmetric solutions are counted by bitmask, not by {method}");
            return Err(Error::Unsupported(reason));
        }
        self.run_symmetric(symmetry)
    }

    /// Sorts the board's `solutions`, counted earlier by any method, into classes. This counts only
    /// the symmetric solutions, which is quick beside counting all, and takes no GPU.
    ///
    /// ```
    /// use queens::{Board, Counter};
    ///
    /// let classes = Counter::new(Board::new(8)?).classes(queens::count(8)?)?;
    /// assert_eq!((classes.unique, classes.of_eight, classes.of_four), (12, 11, 1));
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Counter::count), [`Error::Unsupported`] if the board is not open, and
    /// [`Error::ImpossibleTotal`] if `solutions` does not divide into classes.
    pub fn classes(mut self, solutions: u128) -> Result<Classes, Error> {
        if !std::mem::take(&mut self.gpus).is_empty() {
            self.threads = self.threads.filter(|&threads| threads > 0);
        }
        let size = self.board.size();
        let quarter_turn = self.run_symmetric(Symmetry::QuarterTurn)?.solutions;
        let half_turn = self.run_symmetric(Symmetry::HalfTurn)?.solutions;
        Classes::new(size, solutions, half_turn, quarter_turn)
            .ok_or(Error::ImpossibleTotal { size, solutions })
    }

    fn run_symmetric(&mut self, symmetry: Symmetry) -> Result<Count, Error> {
        if !self.board.is_open() {
            let reason = "symmetries are counted only on boards without fixed queens or blocks";
            return Err(Error::Unsupported(reason.into()));
        }
        let began = Instant::now();
        let workload = symmetric::workload(symmetry, self.board.size());
        self.run_search(began, symmetry.plan(), &workload, |_, _| {})
    }
}

//! One solution, and its images under rotation and reflection.

use std::fmt;

use crate::{Board, Square};

/// A placement of n queens that do not attack each other. Solutions of one size compare
/// lexicographically by their columns.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Solution {
    size: u8,
    /// Zero beyond `size`.
    columns: [u8; Board::MAX_SIZE],
}

impl Solution {
    pub(crate) fn new(columns: &[usize]) -> Solution {
        let mut solution = Solution { size: columns.len() as u8, columns: [0; Board::MAX_SIZE] };
        for (entry, &column) in solution.columns.iter_mut().zip(columns) {
            *entry = column as u8;
        }
        solution
    }

    /// The number of rows, of columns and of queens.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The column of each row's queen, counted from 0, from the top row down.
    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        self.columns[..self.size()].iter().map(|&column| column.into())
    }

    /// The queens, from the top row down.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.columns().enumerate().map(|(row, column)| Square { row, column })
    }

    /// Whether no rotation or reflection of this solution is less. That holds for exactly one
    /// member of each class.
    ///
    /// ```
    /// use queens::{Board, Method, Solution};
    ///
    /// let solutions = Board::new(8)?.solutions(Method::Auto)?;
    /// assert_eq!(solutions.filter(Solution::is_canonical).count(), 12);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn is_canonical(&self) -> bool {
        (1..8).all(|symmetry| *self <= self.image(symmetry))
    }

    fn image(&self, symmetry: usize) -> Solution {
        let mut image = *self;
        for Square { row, column } in self.queens().map(|at| at.image(symmetry, self.size())) {
            image.columns[row] = column as u8;
        }
        image
    }
}

/// Each row's column as people write it, counted from 1. The text parses as a [`Board`].
///
/// ```
/// let first = queens::Board::new(4)?.solutions(queens::Method::Auto)?.next().unwrap();
/// assert_eq!(first.to_string(), "2 4 1 3");
/// # Ok::<(), queens::Error>(())
/// ```
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Square { row, column } in self.queens() {
            write!(f, "{}{}", if row == 0 { "" } else { " " }, column + 1)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.columns()).finish()
    }
}

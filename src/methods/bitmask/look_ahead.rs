//! Lists a restricted board in lexicographic order, without the dead ends of a search by rows: a
//! queen stays only if the tightest-first search can complete the board.

use super::grid::{Grid, TightestFirst};
use crate::Board;
use crate::board::bits;
use crate::methods::textbook::Found;
use crate::simd::Backend;
use crate::stop::{Stop, Work};

/// With this few rows left, a dead end costs less than looking ahead.
const BLIND_ROWS: usize = 8;

pub(crate) fn search(board: &Board, stop: &Stop, found: Found) -> Work<()> {
    let backend = Backend::all().next().unwrap_or(Backend::Portable);
    let grid = Grid::empty(&board.allowed());
    Lister { size: board.size(), columns: Vec::new(), backend, stop, found }.fill(grid)
}

struct Lister<'a, 'b> {
    size: usize,
    columns: Vec<usize>,
    backend: Backend,
    stop: &'a Stop,
    found: Found<'b>,
}

impl Lister<'_, '_> {
    fn fill(&mut self, grid: Grid) -> Work<()> {
        let row = self.columns.len();
        if row == self.size {
            (self.found)(&self.columns);
            return Ok(());
        }
        let ahead = TightestFirst { grid, enough: 1, stop: self.stop };
        if self.size - row > BLIND_ROWS && self.backend.run(ahead)? == 0 {
            return Ok(());
        }
        for column in bits(grid.free(row)) {
            self.columns.push(column);
            self.fill(grid.place(row, column))?;
            self.columns.pop();
        }
        Ok(())
    }
}

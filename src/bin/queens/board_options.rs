//! The options that say which board is meant.

use queens::Board;

use crate::failure::Failure;
use crate::options::parse_size;

#[derive(clap::Args, Clone, Debug)]
pub struct BoardOptions {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = parse_size, allow_negative_numbers = true)]
    size: usize,
}

impl BoardOptions {
    pub fn board(&self) -> Result<Board, Failure> {
        Ok(Board::new(self.size)?)
    }
}

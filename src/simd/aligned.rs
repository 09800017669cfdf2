//! Buffers that start on a cache line, so that no vector in them straddles two.

use super::MAX_BYTES;

/// A buffer that only grows.
#[derive(Debug, Default)]
pub(crate) struct Aligned<T>(Vec<T>);

impl<T: Copy + Default> Aligned<T> {
    /// The first `len` elements. They are as the last user left them, unless the buffer has to
    /// grow: then all are zero.
    #[inline]
    pub fn first(&mut self, len: usize) -> &mut [T] {
        let slack = MAX_BYTES / size_of::<T>();
        if self.0.len() < len + slack {
            self.0 = Vec::new();
            self.0 = vec![T::default(); len + len / 8 + slack];
        }
        let start = self.0.as_ptr().align_offset(MAX_BYTES).min(slack);
        &mut self.0[start..start + len]
    }
}

// A span of 32 placements, for short lists.

alias Span = u32;
const WORDS = 1u;

// An invocation's placements of the span at `start`, by direction.
fn gather(start: u32, end: u32, invocation: u32) -> Diagonals {
    let placement = placement_or_padding(start + invocation, end);
    return Diagonals(placement.x, placement.y);
}

fn total(words: Span) -> u32 {
    return words;
}

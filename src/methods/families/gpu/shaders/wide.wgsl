// A span of 128 placements, which spreads the cost of a pair of columns over four words.

alias Span = vec4<u32>;
const WORDS = 4u;

// An invocation's placements of the span at `start`, by direction.
fn gather(start: u32, end: u32, invocation: u32) -> Diagonals {
    let first = start + WORDS * invocation;
    let a = placement_or_padding(first, end);
    let b = placement_or_padding(first + 1u, end);
    let c = placement_or_padding(first + 2u, end);
    let d = placement_or_padding(first + 3u, end);
    return Diagonals(Span(a.x, b.x, c.x, d.x), Span(a.y, b.y, c.y, d.y));
}

fn total(words: Span) -> u32 {
    return words.x + words.y + words.z + words.w;
}

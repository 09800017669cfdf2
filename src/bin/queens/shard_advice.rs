//! Warns of a number of shards that does not suit the count.

use queens::journal::ShardSizes;

use crate::human;

/// The warning, if `count` shards leave some empty or very uneven.
pub fn warning(count: usize, sizes: &ShardSizes) -> Option<String> {
    let better = match sizes.better_count? {
        1 => "this count is better run whole".into(),
        better => format!("{better} shards would be even"),
    };
    let fault = match sizes.empty {
        0 => format!(
            "of {count} shards, the shortest has only {} of the work of the longest",
            human::percent(sizes.shortest / sizes.longest)
        ),
        empty => format!("{count} shards leave {empty} empty"),
    };
    Some(format!("queens: {fault}; {better}"))
}

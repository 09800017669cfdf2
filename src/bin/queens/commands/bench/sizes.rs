//! The parts that time their contenders over growing n: the methods, the GPUs and the peers.

use std::time::Duration;

use queens::{Gpus, Method};

use super::axis::Scale;
use super::options::{RIVALS, Settings, ascending};
use super::plot::{Mark, Plot, Series};
use super::row::{self, Row};
use super::timing::{Contender, Measurement, Program};
use super::{Report, Study};
use crate::failure::Outcome;
use crate::human;

pub fn methods() -> Study {
    Study {
        name: "methods",
        heading: "Methods, on one thread. Speed-up is over array, and growth is over the board one \
                  smaller.",
        columns: row::columns([row::name("method", 0)], [row::growth()]),
        measure: measure_methods,
        plot: |rows| plot("Time to count the solutions, on one thread", rows, |_| None),
    }
}

pub fn gpus() -> Study {
    Study {
        name: "gpus",
        heading: "GPUs, without the CPU's threads. Speed-up is over auto on the most threads.",
        columns: row::columns([row::threads(), row::name("engine", 0)], [row::growth()]),
        measure: measure_gpus,
        plot: |rows| plot("Time to count the solutions, on each engine", rows, |_| None),
    }
}

pub fn peers(settings: &Settings) -> Study {
    let width = settings.peers.iter().map(|peer| peer.name.chars().count()).max().unwrap_or(0);
    Study {
        name: "peers",
        heading: "Peers. Each program is timed as a whole process, queens too.\nSpeed-up is over the \
                  fastest peer with as many threads.",
        columns: row::columns([row::threads(), row::name("program", width)], [row::growth()]),
        measure: measure_peers,
        plot: |rows| plot("Time to count the solutions, beside other programs", rows, threads),
    }
}

fn measure_methods(settings: &Settings, report: Report) -> Outcome {
    let contenders = settings.methods.iter().map(|&method| Contender::method(method, 1));
    let is_array = |contender: &Contender| *contender == Contender::method(Method::Array, 1);
    climb(settings, contenders.collect(), is_array, report)
}

fn measure_gpus(settings: &Settings, report: Report) -> Outcome {
    let alone = settings.gpus.iter().flat_map(|gpu| {
        Gpus::numbered([gpu.number])
            .map(|alone| Program::Gpus(alone, format!("GPU {}", gpu.number)))
    });
    let together =
        settings.gpus.iter().nth(1).map(|_| Program::Gpus(settings.gpus, "all GPUs".into()));
    let mut contenders = vec![Contender::method(Method::Auto, settings.most_threads())];
    for contender in alone.chain(together).map(|program| Contender { program, threads: 0 }) {
        // A device's first run compiles its shaders, which no time limit should pay for. A failure
        // shows again in the runs that count.
        let _ = contender.run(1, Duration::MAX);
        contenders.push(contender);
    }
    climb(settings, contenders, |contender| contender.threads > 0, report)
}

fn measure_peers(settings: &Settings, report: Report) -> Outcome {
    let fast = settings.fast_methods();
    let methods = if fast.is_empty() { &settings.methods } else { &fast };
    let mut contenders = Vec::new();
    for threads in ascending([1, settings.most_threads()]) {
        let peers = settings.peers.iter().filter(|peer| threads == 1 || peer.takes_threads());
        let mut programs: Vec<Program> = peers.cloned().map(Program::Peer).collect();
        if !programs.is_empty() {
            programs.extend(methods.iter().map(|&method| Program::Process(method)));
        }
        contenders.extend(programs.into_iter().map(|program| Contender { program, threads }));
    }
    climb(settings, contenders, Contender::is_peer, report)
}

/// Takes the sizes in turn. A contender drops out at the first that it does not finish in time.
/// Each is compared with a baseline that has as many threads, and a GPU with the one before it.
fn climb(
    settings: &Settings,
    mut contenders: Vec<Contender>,
    is_baseline: fn(&Contender) -> bool,
    report: Report,
) -> Outcome {
    let mut previous: Vec<Measurement> = Vec::new();
    for &size in &settings.sizes {
        let must_finish = |contender: &Contender| {
            settings.reach.is_some_and(|reach| size <= reach)
                && RIVALS.map(|method| Contender::method(method, 1)).contains(contender)
        };
        let field = settings.timer.compare(contenders, size, must_finish);
        let groups = field.chunk_by(|a, b| [a.contender.threads, 0].contains(&b.contender.threads));
        let mut rows: Vec<Row> =
            groups.flat_map(|group| Row::against(group, is_baseline)).collect();
        for row in &mut rows {
            let smaller = previous.iter().find(|earlier| {
                earlier.contender == row.measured.contender && earlier.size + 1 == size
            });
            row.growth =
                smaller.map(|smaller| row.measured.times.median() / smaller.times.median());
        }
        report(&rows)?;
        contenders = field.iter().map(|entry| entry.contender.clone()).collect();
        previous = field;
    }
    Ok(())
}

fn plot(title: &'static str, rows: &[Row], detail: fn(&Row) -> Option<String>) -> Plot {
    let place = |row: &Row| (row.measured.size as f64, row.measured.times.median());
    let points = rows.iter().map(|row| (row.name(), detail(row), place(row)));
    Plot {
        title,
        x: ("board size n", Scale::WholeNumbers),
        y: ("median time (log scale)", Scale::Times),
        series: Series::gather(Mark::Line, points),
    }
}

fn threads(row: &Row) -> Option<String> {
    Some(human::plural(row.threads(), "thread"))
}

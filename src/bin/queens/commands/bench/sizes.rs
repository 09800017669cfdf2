//! The parts that time their contenders over growing n: the methods, and the peers.

use std::io;

use queens::Method;

use super::axis::Axis;
use super::options::{Settings, ascending};
use super::plot::{Mark, Plot, Series};
use super::row::{self, Row};
use super::{Report, Study};
use crate::human;
use crate::sheet::Column;
use crate::timing::{Contender, Measurement, Program};

pub struct Methods;

impl Study for Methods {
    fn name(&self) -> &'static str {
        "methods"
    }

    fn heading(&self) -> &'static str {
        "Methods, on one thread. Speed-up is over array, and growth is over the board one smaller."
    }

    fn columns(&self, _: &Settings) -> Vec<Column<Row>> {
        let first = [row::size(), row::name("method", 0)];
        first.into_iter().chain(row::times()).chain([row::speed_up(), row::growth()]).collect()
    }

    fn measure(&self, settings: &Settings, report: Report) -> io::Result<()> {
        let contenders = settings.methods.iter().map(|&method| Contender::method(method, 1));
        let array = Contender::method(Method::Array, 1);
        let rate = |field: &[Measurement]| {
            Row::against(field.iter().find(|entry| entry.contender == array), field)
        };
        climb(settings, contenders.collect(), rate, report)
    }

    fn plot(&self, rows: &[Row]) -> Plot {
        time_plot("Time to count the solutions, on one thread", rows, |row| row.name().into())
    }
}

pub struct Peers;

impl Study for Peers {
    fn name(&self) -> &'static str {
        "peers"
    }

    fn heading(&self) -> &'static str {
        "Peers. Speed-up is over the fastest peer with as many threads."
    }

    fn columns(&self, settings: &Settings) -> Vec<Column<Row>> {
        let width = settings.peers.iter().map(|peer| peer.name.chars().count()).max();
        let first = [row::size(), row::threads(), row::name("program", width.unwrap_or(0))];
        first.into_iter().chain(row::times()).chain([row::speed_up(), row::growth()]).collect()
    }

    fn measure(&self, settings: &Settings, report: Report) -> io::Result<()> {
        let fast = settings.fast_methods();
        let methods = if fast.is_empty() { &settings.methods } else { &fast };
        let mut contenders = Vec::new();
        for threads in ascending([1, settings.most_threads()]) {
            let peers = settings.peers.iter().filter(|peer| threads == 1 || peer.takes_threads());
            let mut programs: Vec<Program> = peers.cloned().map(Program::Peer).collect();
            if !programs.is_empty() {
                programs.extend(methods.iter().map(|&method| Program::Method(method, None)));
            }
            contenders.extend(programs.into_iter().map(|program| Contender { program, threads }));
        }
        climb(settings, contenders, against_fastest_peer, report)
    }

    fn plot(&self, rows: &[Row]) -> Plot {
        let label =
            |row: &Row| format!("{}, {}", row.name(), human::plural(row.threads(), "thread"));
        time_plot("Time to count the solutions, beside other programs", rows, label)
    }
}

fn against_fastest_peer(field: &[Measurement]) -> Vec<Row> {
    let groups = field.chunk_by(|a, b| a.contender.threads == b.contender.threads);
    let rows = groups.flat_map(|group| {
        let peers = group.iter().filter(|entry| entry.contender.is_peer());
        Row::against(peers.min_by(|a, b| a.median().total_cmp(&b.median())), group)
    });
    rows.collect()
}

/// Takes the sizes in turn. A contender drops out at the first that it does not finish in time.
fn climb(
    settings: &Settings,
    mut contenders: Vec<Contender>,
    rate: impl Fn(&[Measurement]) -> Vec<Row>,
    report: Report,
) -> io::Result<()> {
    let mut previous: Vec<Measurement> = Vec::new();
    for &size in &settings.sizes {
        let field = settings.timer.compare(contenders, size);
        for mut row in rate(&field) {
            let smaller = previous.iter().find(|earlier| {
                earlier.contender == row.measured.contender && earlier.size + 1 == size
            });
            row.growth = smaller.map(|smaller| row.measured.median() / smaller.median());
            report(row)?;
        }
        contenders = field.iter().map(|entry| entry.contender.clone()).collect();
        previous = field;
    }
    Ok(())
}

fn time_plot(title: &'static str, rows: &[Row], label: fn(&Row) -> String) -> Plot {
    let point = |row: &Row| (label(row), (row.measured.size as f64, row.measured.median()));
    let sizes = ascending(rows.iter().map(|row| row.measured.size));
    Plot {
        title,
        x: Axis::whole_numbers("board size n", &sizes),
        y: Axis::times("median time (log scale)", rows.iter().map(|row| row.measured.median())),
        series: Series::gather(Mark::Line, rows.iter().map(point)),
    }
}

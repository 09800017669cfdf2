//! The lines after the header, and the checksum that ends every line.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use crc32fast::Hasher;

use super::{Machine, Shard};
use crate::plan::{Digest, LatePart, Plan, UnitId};
use crate::{Gpu, Gpus, Simd};

/// Makes and checks the CRC-32 at the end of a line. The default is the header's own.
#[derive(Clone, Debug, Default)]
pub(super) struct Seal(Hasher);

impl Seal {
    /// Checksums that cover `header` and a line feed before each line's own text.
    pub fn after(header: &str) -> Self {
        let mut hasher = Hasher::new();
        hasher.update(header.as_bytes());
        hasher.update(b"\n");
        Seal(hasher)
    }

    /// The whole line for `text`.
    pub fn close(&self, text: impl fmt::Display) -> String {
        let text = text.to_string();
        format!("{text} {:08x}\n", self.checksum(&text))
    }

    /// The text of `line`, if its checksum fits.
    pub fn open<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (text, digits) = line.rsplit_once(' ').filter(|(_, digits)| digits.len() == 8)?;
        (u32::from_str_radix(digits, 16) == Ok(self.checksum(text))).then_some(text)
    }

    fn checksum(&self, text: &str) -> u32 {
        let mut hasher = self.0.clone();
        hasher.update(text.as_bytes());
        hasher.finalize()
    }
}

/// The value of the field `key=value` in `text`.
pub(super) fn field<T: FromStr>(text: &str, key: &str) -> Option<T> {
    text.split(' ').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))?.parse().ok()
}

fn parse_digest(digits: &str) -> Option<Digest> {
    u64::from_str_radix(digits, 16).ok().map(Digest)
}

/// One run of the program on a journal. The records that follow its line are its work.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sitting {
    pub shard: Shard,
    /// A name, since a later version may have more instruction sets.
    pub simd: String,
    pub threads: usize,
    /// Each one's number and [`gpu_name`].
    pub gpus: Vec<(usize, String)>,
    pub program: String,
    /// In milliseconds since 1970. It tells apart sittings that are otherwise alike.
    pub started: u128,
    /// Whether it recounted units for an audit, and so says nothing of how a shard is going.
    pub is_audit: bool,
    /// That of its plan. A line may lack it.
    pub digest: Option<Digest>,
    /// A line may lack it. So does a sitting that has no file yet, since it takes a moment to find.
    pub machine: Option<Machine>,
}

fn milliseconds_now() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

impl Sitting {
    pub fn starting_now(
        plan: &dyn Plan,
        shard: Shard,
        simd: Simd,
        threads: usize,
        gpus: Gpus,
    ) -> Self {
        let (simd, program) = (simd.name().into(), env!("CARGO_PKG_VERSION").into());
        let gpus = gpus.iter().map(|gpu| (gpu.number, gpu_name(gpu))).collect();
        Sitting {
            shard,
            simd,
            threads,
            gpus,
            program,
            started: milliseconds_now(),
            is_audit: false,
            digest: Some(plan.digest()),
            machine: None,
        }
    }

    pub fn on_this_machine(self) -> Self {
        Sitting { machine: Some(Machine::this().clone()), ..self }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("sitting ")?;
        let gpus = field::<String>(text, "gpus").unwrap_or_default();
        let gpu = |text: &str| {
            let (number, name) = text.split_once(':')?;
            Some((number.parse().ok()?, name.into()))
        };
        Some(Sitting {
            shard: field(text, "shard")?,
            simd: field(text, "simd")?,
            threads: field(text, "threads")?,
            gpus: gpus.split(',').filter_map(gpu).collect(),
            program: field(text, "program")?,
            started: field(text, "started")?,
            is_audit: field::<String>(text, "purpose").is_some_and(|purpose| purpose == "audit"),
            digest: field::<String>(text, "digest").and_then(|digits| parse_digest(&digits)),
            machine: field(text, "machine")
                .zip(field(text, "cpu"))
                .map(|(mark, cpu)| Machine { mark, cpu }),
        })
    }
}

impl fmt::Display for Sitting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sitting { shard, simd, threads, gpus, program, started, is_audit, digest, machine } =
            self;
        write!(f, "sitting shard={shard} simd={simd} threads={threads} program={program}")?;
        digest.map_or(Ok(()), |Digest(digest)| write!(f, " digest={digest:016x}"))?;
        if let Some(Machine { mark, cpu }) = machine {
            write!(f, " machine={mark} cpu={cpu}")?;
        }
        write!(f, " started={started}")?;
        if *is_audit {
            f.write_str(" purpose=audit")?;
        }
        let gpus: Vec<_> = gpus.iter().map(|(number, name)| format!("{number}:{name}")).collect();
        if gpus.is_empty() { Ok(()) } else { write!(f, " gpus={}", gpus.join(",")) }
    }
}

/// A GPU's name as one word.
pub(crate) fn gpu_name(gpu: &Gpu) -> String {
    one_word(&gpu.name)
}

pub(super) fn one_word(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// A finished unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub unit: UnitId,
    pub value: u128,
    /// The core time that the unit took, or the GPU's time.
    pub time: Duration,
    /// How long the sitting had lasted when the unit finished.
    pub clock: Duration,
    /// The number of the GPU that made it, among its sitting's.
    pub gpu: Option<usize>,
    pub part: Option<LatePart>,
}

impl Record {
    /// Whether a damaged line is one record still, and cannot have swallowed a sitting's line.
    pub fn has_shape_of(line: &str) -> bool {
        let is_number =
            |text: &str| text.chars().all(|c| c.is_ascii_hexdigit() || ".:".contains(c));
        let is_field =
            |text: &str| is_number(text.split_once('=').map_or(text, |(_, value)| value));
        line.strip_prefix("unit ").is_some_and(|fields| fields.split(' ').all(is_field))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.strip_prefix("unit ")?.split(' ');
        let (unit, value) = (UnitId(fields.next()?.parse().ok()?), fields.next()?.parse().ok()?);
        let mut seconds = || Duration::try_from_secs_f64(fields.next()?.parse().ok()?).ok();
        let part = field::<String>(text, "part").and_then(|part| {
            let (number, digest) = part.split_once(':')?;
            Some(LatePart { number: number.parse().ok()?, digest: parse_digest(digest)? })
        });
        Some(Record {
            unit,
            value,
            time: seconds()?,
            clock: seconds()?,
            gpu: field(text, "gpu"),
            part,
        })
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [time, clock] = [self.time, self.clock].map(|time| time.as_secs_f64());
        write!(f, "unit {} {} {time:.6} {clock:.3}", self.unit, self.value)?;
        self.gpu.map_or(Ok(()), |number| write!(f, " gpu={number}"))?;
        self.part.map_or(Ok(()), |part| write!(f, " part={}:{:016x}", part.number, part.digest.0))
    }
}

/// Puts a unit's value in doubt, until it has more records than when it was marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub unit: UnitId,
    pub value: u128,
    /// Copies do not count.
    pub records: usize,
    /// The check by the plain reference that has failed, if that is the reason.
    pub check: Option<Check>,
    /// Whether this line says that the same check has passed since.
    pub cleared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Check {
    /// These two repeat the check. Its failure may put other units in doubt too.
    pub unit: UnitId,
    pub seed: u64,
    /// In milliseconds since 1970. It tells a second failure from one that was cleared.
    pub failed: u128,
}

impl Check {
    pub fn failing_now(unit: UnitId, seed: u64) -> Self {
        Check { unit, seed, failed: milliseconds_now() }
    }
}

impl Mark {
    /// Damage to a record only has its unit computed again, but damage to a lone mark would lose a doubt.
    pub const COPIES: usize = 2;

    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split(' ');
        let cleared = fields.next().filter(|kind| ["doubt", "cleared"].contains(kind))? != "doubt";
        let (unit, value) = (UnitId(fields.next()?.parse().ok()?), fields.next()?.parse().ok()?);
        let on = field(text, "on").map_or(unit, UnitId);
        let check =
            || Some(Check { unit: on, seed: field(text, "seed")?, failed: field(text, "failed")? });
        Some(Mark { unit, value, records: field(text, "records")?, check: check(), cleared })
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mark { unit, value, records, check, cleared } = self;
        write!(
            f,
            "{} {unit} {value} records={records}",
            if *cleared { "cleared" } else { "doubt" }
        )?;
        let Some(Check { unit: on, seed, failed }) = check else { return Ok(()) };
        write!(f, " seed={seed} failed={failed}")?;
        if on == unit { Ok(()) } else { write!(f, " on={on}") }
    }
}

//! Which cards a job on a shared node was given.
//!
//! Schedulers say that in the variables of the vendors' toolkits, which Vulkan ignores, and which number
//! the cards in an order of their own. So a card is taken for the job's only if its vendor's list has
//! as many as are in sight. That holds where the job has them all, or cannot see the others.

use std::collections::HashSet;

/// Each with its vendor's number on the PCI bus.
const LISTS: [(&str, u32); 4] = [
    ("CUDA_VISIBLE_DEVICES", 0x10de),
    ("ROCR_VISIBLE_DEVICES", 0x1002),
    ("HIP_VISIBLE_DEVICES", 0x1002),
    ("ZE_AFFINITY_MASK", 0x8086),
];

/// A job with one of these and no list was given no card.
const JOBS: [&str; 3] = ["SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"];

/// Of the `vendors` of all cards in sight, those whose cards are the job's. Or why that cannot be told.
pub(super) fn given(
    vendors: &[u32],
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Vec<u32>, String> {
    let is_set = |name: &&str| variable(name).is_some();
    let Some(sign) = LISTS.map(|(name, _)| name).into_iter().chain(JOBS).find(is_set) else {
        return Ok(vendors.into());
    };
    let mut given = Vec::new();
    for (name, vendor) in LISTS {
        let cards = vendors.iter().filter(|&&own| own == vendor).count();
        match variable(name).filter(|_| cards > 0) {
            Some(list) if has_all(&list, cards) => given.push(vendor),
            Some(list) => return Err(format!("{name}={list} is not a list of all cards in sight")),
            None => {}
        }
    }
    if given.is_empty() {
        return Err(format!("{sign} is set, and no variable gives this job a card in sight"));
    }
    Ok(given)
}

/// A whole card goes by its number or its UUID. A card may have both, so they must not be mixed.
fn has_all(list: &str, cards: usize) -> bool {
    let names: HashSet<_> = list.split(',').map(str::trim).collect();
    let by_number = || (0..cards).all(|number| names.contains(&*number.to_string()));
    names.len() == cards && (by_number() || names.iter().all(|name| name.starts_with("GPU-")))
}

#[cfg(test)]
mod tests {
    const NVIDIA: u32 = 0x10de;
    const INTEL: u32 = 0x8086;

    fn given(variables: &str) -> Result<Vec<u32>, String> {
        let value = |name: &str| {
            let mut all = variables.split(' ').filter_map(|setting| setting.split_once('='));
            all.find(|&(own, _)| own == name).map(|(_, value)| value.into())
        };
        super::given(&[NVIDIA, NVIDIA, INTEL], value)
    }

    #[test]
    fn a_job_gets_a_vendors_cards_only_if_it_was_given_them_all() {
        assert_eq!(given(""), Ok(vec![NVIDIA, NVIDIA, INTEL]));
        for list in ["0,1", "1,0", "GPU-5d,GPU-a3"] {
            let variables =
                format!("CUDA_VISIBLE_DEVICES={list} ROCR_VISIBLE_DEVICES=0 PBS_JOBID=7");
            assert_eq!(given(&variables), Ok(vec![NVIDIA]), "{list}");
        }
        for list in
            ["", "1", "0,0", "2,3", "0,-1", "0,GPU-5d", "MIG-1,MIG-2", "NoDevFiles", "0,1,2"]
        {
            let setting = format!("CUDA_VISIBLE_DEVICES={list}");
            assert!(given(&setting).unwrap_err().starts_with(&setting), "{list}");
        }
        for name in ["SLURM_JOB_ID", "HIP_VISIBLE_DEVICES"] {
            assert!(given(&format!("{name}=0")).unwrap_err().starts_with(name));
        }
    }
}

//! Finds the GPUs, through Vulkan, Metal and Direct3D 12.

use std::sync::LazyLock;

use wgpu::{AdapterInfo, Backend, Backends, DeviceType, InstanceDescriptor, InstanceFlags};

use super::{Gpu, Gpus, Tuning, device};
use crate::Error;

pub fn list() -> Result<&'static [Gpu], Error> {
    static LIST: LazyLock<Result<Vec<Gpu>, String>> = LazyLock::new(find);
    LIST.as_deref().map_err(|problem| Error::Unsupported(problem.clone()))
}

fn find() -> Result<Vec<Gpu>, String> {
    let built = wgpu::Instance::enabled_backend_features();
    if built.is_empty() {
        return Ok(Vec::new());
    }
    // The default flags would load validation layers, which print.
    let (flags, backends) = (InstanceFlags::empty(), Backends::PRIMARY);
    let defaults = InstanceDescriptor::new_without_display_handle();
    let wanted = InstanceDescriptor { backends, flags, ..defaults }.with_env();
    let (backends, instance) = (wanted.backends & built, wgpu::Instance::new(wanted));
    let mut adapters = pollster::block_on(instance.enumerate_adapters(backends));
    adapters.sort_by_cached_key(|adapter| order(&adapter.get_info()));

    let (mut gpus, mut usable) = (Vec::new(), Vec::new());
    for (number, adapter) in adapters.into_iter().take(Gpus::MOST).enumerate() {
        let (info, lacks) = (adapter.get_info(), device::lacks(&adapter));
        let driver = format!("{} {}", info.driver, info.driver_info);
        gpus.push(Gpu {
            number,
            name: info.name.trim().into(),
            driver: format!("{} on {}", driver.trim(), info.backend).trim().into(),
            software: info.device_type == DeviceType::Cpu,
            duplicate: usable.iter().any(|earlier| same_card(earlier, &info)),
            bus: bus(&info),
            vendor: info.vendor,
            tuning: Tuning::from_environment(info.device_type)?,
            lacks: lacks.clone(),
            adapter,
        });
        usable.extend(lacks.is_none().then_some(info));
    }
    Ok(gpus)
}

/// Under Direct3D 12, `wgpu` gives every card the address of the first of its model.
fn bus(info: &AdapterInfo) -> Option<String> {
    Some(info.device_pci_bus_id.clone())
        .filter(|bus| info.backend == Backend::Vulkan && !bus.is_empty())
}

/// Drivers may list their devices in another order each time, but the bus stays the same.
fn order(info: &AdapterInfo) -> impl Ord + use<> {
    let (kind, bus) = (info.device_type, bus(info));
    (kind == DeviceType::Cpu, info.backend != Backend::Vulkan, kind != DeviceType::DiscreteGpu, bus)
}

/// Where the bus is unknown, one model under two drivers is taken for one card.
fn same_card(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    if let (Some(a), Some(b)) = (bus(a), bus(b)) {
        return a == b;
    }
    (a.vendor, a.device) == (b.vendor, b.device) && (a.backend, &a.driver) != (b.backend, &b.driver)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(backend: Backend, driver: &str, bus: &str) -> AdapterInfo {
        let (driver, device_pci_bus_id) = (driver.into(), bus.into());
        AdapterInfo {
            driver,
            device_pci_bus_id,
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        }
    }

    #[test]
    fn a_card_under_two_drivers_is_one_and_two_of_a_model_are_two() {
        let first = card(Backend::Vulkan, "radv", "0000:01:00.0");
        assert!(same_card(&first, &card(Backend::Vulkan, "amdvlk", "0000:01:00.0")));
        assert!(same_card(&first, &card(Backend::Dx12, "31.0", "")));
        assert!(!same_card(&first, &card(Backend::Vulkan, "radv", "0000:02:00.0")));
        let twin = card(Backend::Dx12, "31.0", "0000:01:00.0");
        assert!(!same_card(&twin, &twin));
        assert!(!same_card(&card(Backend::Metal, "", ""), &card(Backend::Metal, "", "")));
    }
}

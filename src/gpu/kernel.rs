//! A compiled compute shader.

use wgpu::{BindGroupLayout, Buffer, ComputePass, ComputePipeline, Device, ShaderRuntimeChecks};

use super::word;

/// The words that a dispatch can be given directly.
pub(super) const STEP_WORDS: usize = 19;

#[derive(Clone)]
pub(crate) struct Kernel {
    pipeline: ComputePipeline,
    layout: BindGroupLayout,
}

impl Kernel {
    /// Compiles the function `main` of `source`, which follows `shaders/receipt.wgsl`. After the results,
    /// it binds so many storage buffers that it only reads, and then so many that it writes.
    ///
    /// It must set its own workgroup memory, end its loops, keep within its arrays and never divide by 0.
    pub(super) fn new(
        device: &Device,
        source: &str,
        constants: &[(&str, usize)],
        [read, written]: [u32; 2],
    ) -> Self {
        let entry = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: (1..=read).contains(&binding) },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let (label, entries) = (None, &Vec::from_iter((0..=read + written).map(entry)));
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });

        let source = [include_str!("shaders/receipt.wgsl"), source].concat();
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let checks = ShaderRuntimeChecks::all(cfg!(any(test, debug_assertions)));
        // SAFETY: The sources are constants of this crate, and no input reaches them. Each of their loops
        // counts up to a bound or uses up a finite room, and each divisor is a constant or a number of
        // batches, sets, parents or invocations, which is at least 1. An index is a set or a line, is reduced
        // to its array's length, or lies in a range that the host has sized its buffer for, but for these:
        // - `grow.wgsl` checks a list's room before it writes the list or its head, so every head, even
        //   a stale one, lies within its store.
        // - `sift.wgsl` seeks a quad's parent only for a number below the last parent's end. Whatever the
        //   votes, it pushes at most four placements above `FULL`, which the stack has room for.
        // - `pairs.wgsl` takes a cell only below the number of cells, and every table has at least one.
        // An upload that a driver loses is taken to leave zeros, as a new buffer has on Metal, and those
        // keep every index in range.
        #[allow(unsafe_code)]
        let module = &unsafe {
            device.create_shader_module_trusted(
                wgpu::ShaderModuleDescriptor { label, source },
                checks,
            )
        };

        let constants =
            &Vec::from_iter(constants.iter().map(|&(name, value)| (name, value as f64)));
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: device.limits().max_immediate_size,
            })),
            module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        Kernel { pipeline, layout }
    }

    /// Runs at least so many `groups`, with `step` as their immediate data. Returns how many.
    pub(super) fn dispatch<'a>(
        &self,
        (device, pass): (&Device, &mut ComputePass),
        buffers: impl Iterator<Item = &'a Buffer>,
        step: &[usize],
        groups: usize,
    ) -> usize {
        let entry = |(binding, all): (_, &'a Buffer)| wgpu::BindGroupEntry {
            binding,
            resource: all.as_entire_binding(),
        };
        let (layout, entries) = (&self.layout, &Vec::from_iter((0..).zip(buffers).map(entry)));
        let buffers =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let mut words = [0; STEP_WORDS];
        step.iter().enumerate().for_each(|(place, &number)| words[place] = word(number));
        let [x, y] = grid(groups);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &buffers, &[]);
        pass.set_immediates(0, bytemuck::cast_slice(&words));
        pass.dispatch_workgroups(word(x), word(y), 1);
        x * y
    }
}

/// One dimension has room for only 65,535 workgroups. Every grid is about square, so that small boards
/// and the self-test take the same path as the largest.
fn grid(groups: usize) -> [usize; 2] {
    let rows = groups.isqrt().max(1);
    [groups.div_ceil(rows), rows]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_grid_covers_its_workgroups_within_the_limit() {
        for groups in [0, 1, 5, 65_536, 4_000_001, 1 << 31] {
            let [x, y] = super::grid(groups);
            assert!((groups..groups + y).contains(&(x * y)) && x.max(y) <= 65_535);
        }
    }
}

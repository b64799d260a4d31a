//! What a device needs from a compiler.

use crate::element::Scalar;
use crate::report::error::Result;
use crate::report::listing::Listing;
use crate::sim::Program;
use serde::Serialize;

/// The two forms in which the simulator runs a kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// For the checks, because the optimiser deletes some bugs.
    Debug,
    /// For counting, and for speed.
    Optimised,
}

/// One kernel of one source, from any compiler.
pub trait KernelCode {
    fn name(&self) -> &str;

    fn parameters(&self) -> &[Parameter];

    /// The source that findings point into. Kernels with the same text share their variables.
    fn listing(&self) -> &Listing;

    /// Many launches need only one build, so a compiler may wait until it is asked.
    fn program(&self, build: Build) -> Result<&Program>;

    /// Whether the source has a type that is aligned to more than its members are, such as `float4`.
    fn has_wide_types(&self) -> bool;

    /// The parameters as they were written, such as `const float* a, int n`.
    fn signature(&self) -> String {
        let declarations: Vec<_> = self.parameters().iter().map(|parameter| parameter.declaration.as_str()).collect();
        declarations.join(", ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    pub name: String,
    /// As written, such as `const float* a`.
    pub declaration: String,
    pub is_pointer: bool,
    /// The rest describe what a pointer points to.
    pub is_const: bool,
    /// `None` for a struct or `void`. For `float4` it is `F32`.
    pub scalar: Option<Scalar>,
    pub bytes: usize,
}

/// What one thread and one block of a kernel need, according to the compiler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Resources {
    pub registers: u32,
    /// Not counting dynamic shared memory.
    pub shared_bytes: usize,
    /// Local arrays and spilled registers.
    pub local_bytes: usize,
}

/// The size of the `__shared__` arrays whose length is in the source.
pub fn fixed_shared_bytes(program: &Program) -> usize {
    let sizes = program.shared.iter().filter(|array| !array.reserved).filter_map(|array| array.bytes);
    sizes.fold(0, usize::saturating_add)
}

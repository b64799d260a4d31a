//! The arithmetic of `getelementptr`, which follows a list of indices into a type.

use super::{Type, Typed};

/// What one index adds to an address: `bytes`, plus `index * stride` if it is not constant.
pub struct Step<'t, 'a> {
    pub bytes: i64,
    pub index: Option<&'t Typed<'a>>,
    pub stride: u64,
}

impl Type {
    /// The first index counts whole values of this type, and each later one goes a level in.
    pub fn steps<'t, 'a>(&self, indices: &'t [Typed<'a>]) -> Option<Vec<Step<'t, 'a>>> {
        let mut steps = Vec::new();
        let mut outer: Option<&Type> = None;
        for index in indices {
            let constant = index.value.integer();
            let inner = match outer {
                None => self,
                Some(Type::Array { element, .. } | Type::Vector { element, .. }) => element,
                Some(structure) => {
                    let field = structure.parts().nth(usize::try_from(constant?).ok()?)?;
                    steps.push(Step { bytes: field.offset as i64, index: None, stride: 0 });
                    outer = Some(field.ty);
                    continue;
                }
            };
            let stride = inner.bytes();
            let bytes = constant.unwrap_or(0).wrapping_mul(stride as i64);
            steps.push(Step { bytes, index: constant.is_none().then_some(index), stride });
            outer = Some(inner);
        }
        Some(steps)
    }

    /// `None` unless every index is constant.
    pub fn offset_of(&self, indices: &[Typed]) -> Option<i64> {
        let add = |sum: i64, step: &Step| step.index.is_none().then(|| sum.wrapping_add(step.bytes));
        self.steps(indices)?.iter().try_fold(0, add)
    }
}

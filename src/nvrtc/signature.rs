//! A kernel's true parameter types, as the compiler sees them.

use crate::device::code::Parameter;
use crate::element::Scalar;

/// Reads the template arguments of the probe's mangled name, each written `Lm123E`.
pub fn parameters(probe: &str, written: &[String]) -> Vec<Parameter> {
    let codes = probe.split("Lm").skip(1).filter_map(|rest| rest.split('E').next()?.parse::<usize>().ok());
    let describe = |(index, code): (usize, usize)| {
        let declaration = written.get(index).cloned().unwrap_or_else(|| format!("parameter_{}", index + 1));
        let head = declaration.split(['=', '[']).next().unwrap_or_default();
        let name = head
            .rsplit(|next: char| !next.is_alphanumeric() && next != '_')
            .find(|word| !word.is_empty())
            .unwrap_or_default()
            .into();
        let scalar = (code & 15).checked_sub(1).and_then(|index| Scalar::ALL.get(index)).copied();
        Parameter { name, declaration, is_pointer: code & 16 != 0, is_const: code & 32 != 0, scalar, bytes: code >> 8 }
    };
    codes.enumerate().map(describe).collect()
}
